// ML-DSA key generation, on PQ_LANES Keccak cores.
#include "kernels/scheme/ml_dsa/keygen.hpp"

#define PQ_CORE ml_dsa::keygen_core<PQ_LANES>
#include "kernels/io/top.hpp"
