// ML-DSA verification.
#include "kernels/scheme/ml_dsa_verify.hpp"

#define PQ_CORE ml_dsa::verify_core
#include "kernels/tops/top.hpp"
