#include "generated/tesla_types.hpp"
#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  const TeslaSet& set = tesla_set(PQ_SET::kName);
  for (const uint32_t count : {0, 1, 4, 4}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), keygen_batch(set, set.keygen_shared(), count)));
  }
}

}  // namespace pqaccel::bench
