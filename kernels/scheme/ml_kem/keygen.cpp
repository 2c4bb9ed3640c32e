// ML-KEM key generation, for every parameter set.
#ifdef PQ_COMPACT
#include "kernels/scheme/ml_kem/compact.hpp"
#define PQ_CORE ml_kem::compact_core<ml_kem::kGenerate>
#else
#include "kernels/scheme/ml_kem/keygen.hpp"
#define PQ_CORE ml_kem::keygen_core<PQ_LANES>
#endif

#include "kernels/io/top.hpp"
