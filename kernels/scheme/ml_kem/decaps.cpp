// ML-KEM decapsulation, for every parameter set.
#include "kernels/scheme/ml_kem/decaps.hpp"

#define PQ_CORE ml_kem::decaps_core<PQ_LANES>
#include "kernels/io/top.hpp"
