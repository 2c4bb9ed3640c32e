#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_kem_batches.hpp"

PQ_BENCH_ON(ml_kem_keyed_batches(ml_kem_encaps_batch))
