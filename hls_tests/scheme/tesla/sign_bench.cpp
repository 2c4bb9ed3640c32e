#include "generated/tesla_types.hpp"
#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  const TeslaSet& set = tesla_set(PQ_SET::kName);
  uint64_t key_seed = 0;
  for (const uint32_t count : {0, 1, 7}) {
    const Batch batch = sign_batch(set, key_pair(set, ++key_seed).signing, count);
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
  }
}

}  // namespace pqaccel::bench
