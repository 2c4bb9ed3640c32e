#include "generated/ring_lwe_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ring_lwe_batches.hpp"

PQ_BENCH_ON(ring_lwe_batches(PQ_SET::kName, &RingLweBatches::decaps, 4))
