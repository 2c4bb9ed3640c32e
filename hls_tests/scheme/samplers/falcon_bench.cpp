#include "hls_tests/support/launch.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_BENCH_ON(aimed_batches(kFalconAims))
