#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_dsa_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    for (const uint32_t count : {0, 7, 1}) {
      const Batch batch = dsa::signing_batch(set, dsa::keys_of(set, count).secret_key, count);
      EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
    }
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), dsa::signing_batch(set, {}, 2)));
  }
}

}  // namespace pqaccel::bench
