// ML-KEM encapsulation, for every parameter set.
#ifdef PQ_COMPACT
#include "kernels/scheme/ml_kem/compact.hpp"
#define PQ_CORE ml_kem::compact_core<ml_kem::kEncrypt>
#else
#include "kernels/scheme/ml_kem/encaps.hpp"
#define PQ_CORE ml_kem::encaps_core<PQ_LANES>
#endif

#include "kernels/io/top.hpp"
