#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const uint32_t count : {0, 1, 30, 30}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), sha3_batch(384, 192, count)));
  }
}

}  // namespace pqaccel::bench
