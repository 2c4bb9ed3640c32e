#include "hls_tests/support/launch.hpp"

PQ_BENCH_ON(batches_of({0, 1, 30, 30}, [](uint32_t count) { return sha3_batch(384, 192, count); }))
