// ML-KEM encapsulation, for every parameter set.
#include "kernels/scheme/ml_kem/encaps.hpp"

#define PQ_CORE ml_kem::encaps_core<PQ_LANES>
#include "kernels/io/top.hpp"
