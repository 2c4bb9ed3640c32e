#include "hls_tests/support/launch.hpp"
#include "host/model/testing/sampler_batches.hpp"

PQ_BENCH_ON(table_batches(model::shuffled_sampler))
