#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_dsa_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), dsa::seeds_batch(set, {})));
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), dsa::seeds_batch(set, {1, 2, 3})));
  }
}

}  // namespace pqaccel::bench
