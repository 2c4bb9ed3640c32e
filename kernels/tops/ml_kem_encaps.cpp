// ML-KEM encapsulation, for every parameter set.
#include "kernels/scheme/ml_kem_encaps.hpp"

#define PQ_CORE ml_kem::encaps_core
#include "kernels/tops/top.hpp"
