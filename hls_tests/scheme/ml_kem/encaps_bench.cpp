#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_kem_batches.hpp"

PQ_BENCH_ON(ml_kem_keyed_batches([](const MlKemSet& set, KemKeys keys, uint32_t count) {
  return ml_kem_encaps_batch(set, keys, count);
}))
