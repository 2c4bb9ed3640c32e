// ML-DSA verification.
#include "kernels/scheme/ml_dsa/verify.hpp"

#define PQ_CORE ml_dsa::verify_core
#include "kernels/io/top.hpp"
