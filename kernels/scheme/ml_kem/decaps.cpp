// ML-KEM decapsulation, for every parameter set.
#ifdef PQ_COMPACT
#include "kernels/scheme/ml_kem/compact.hpp"
#define PQ_CORE ml_kem::compact_core<ml_kem::kDecrypt>
#else
#include "kernels/scheme/ml_kem/decaps.hpp"
#define PQ_CORE ml_kem::decaps_core<PQ_LANES>
#endif

#include "kernels/io/top.hpp"
