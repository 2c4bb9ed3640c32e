// ML-DSA verification, on PQ_LANES Keccak cores.
#include "kernels/scheme/ml_dsa/verify.hpp"

#define PQ_CORE ml_dsa::verify_core<PQ_LANES>
#include "kernels/io/top.hpp"
