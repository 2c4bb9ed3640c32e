#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const uint32_t count : {0, 1, 4, 4}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), sparse_batch(16, 12289, 5, count)));
  }
  EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), sparse_batch(1024, layout::kMaxModulus, 19, 3)));
}

}  // namespace pqaccel::bench
