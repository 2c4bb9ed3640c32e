#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_kem_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const MlKemSet& set : kMlKemSets) {
    for (const uint32_t count : {0, 1, 9}) {
      EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), ml_kem_keygen_batch(set, count))) << set.name;
    }
  }
}

}  // namespace pqaccel::bench
