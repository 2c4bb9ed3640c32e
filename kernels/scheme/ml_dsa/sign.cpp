// ML-DSA signing, on PQ_LANES Keccak cores.
#include "kernels/scheme/ml_dsa/sign.hpp"

#define PQ_CORE ml_dsa::sign_core<PQ_LANES>
#include "kernels/io/top.hpp"
