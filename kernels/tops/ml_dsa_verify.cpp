// ML-DSA verification for the set PQ_SET.
#include "kernels/scheme/ml_dsa_verify.hpp"

#define PQ_CORE ml_dsa::verify_core<pqaccel::PQ_SET>
#include "kernels/tops/top.hpp"
