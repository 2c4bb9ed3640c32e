#include "hls_tests/support/launch.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_BENCH_ON({rejection_batch(rough_bernoulli(1), layout::kShakePrng, 1),
             rejection_batch(rough_bernoulli(254), layout::kTriviumPrng, 3),
             rejection_batch(rough_bernoulli(layout::kMaxBernoulliK), layout::kAesPrng, 1)})
