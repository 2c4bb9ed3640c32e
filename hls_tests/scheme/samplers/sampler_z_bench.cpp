#include "hls_tests/support/launch.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_BENCH_ON(batches_of({0, 60}, sampler_z_batch))
