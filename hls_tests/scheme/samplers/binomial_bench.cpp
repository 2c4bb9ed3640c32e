#include "hls_tests/support/launch.hpp"
#include "host/model/testing/sampler_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelAtEveryEta) {
  for (unsigned eta = 1; eta <= layout::kMaxEta; ++eta) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), binomial_batch(eta, eta % 3, 1 + eta % 2)));
  }
}

}  // namespace pqaccel::bench
