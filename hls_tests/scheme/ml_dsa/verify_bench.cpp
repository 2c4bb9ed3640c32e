#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_dsa_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    for (const bool key_per_item : {false, true}) {
      for (const uint32_t count : {0, 7}) {
        EXPECT_TRUE(
            matches_model(PQ_TOP(PQ_KERNEL), dsa::verifying_batch(set, key_per_item, count)));
      }
    }
  }
}

}  // namespace pqaccel::bench
