// ML-KEM decapsulation, for every parameter set.
#include "kernels/scheme/ml_kem_decaps.hpp"

#define PQ_CORE ml_kem::decaps_core
#include "kernels/tops/top.hpp"
