// ML-KEM key generation, for every parameter set.
#include "kernels/scheme/ml_kem/keygen.hpp"

#define PQ_CORE ml_kem::keygen_core<PQ_LANES>
#include "kernels/io/top.hpp"
