#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/ml_kem_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const MlKemSet& set : kMlKemSets) {
    for (const uint32_t count : {0, 1, 9}) {
      for (const KemKeys keys : {KemKeys::kShared, KemKeys::kPerItem}) {
        EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), ml_kem_encaps_batch(set, keys, count)))
            << set.name;
      }
    }
  }
}

}  // namespace pqaccel::bench
