#include "generated/tesla_types.hpp"
#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  const TeslaSet& set = tesla_set(PQ_SET::kName);
  for (const uint32_t count : {0, 1, 6, 1}) {
    Aligned verdicts = launch(PQ_TOP(PQ_KERNEL), verify_batch(set, count));
    EXPECT_TRUE(agrees_with_model(verdicts, verify_batch(set, count)));
    for (uint32_t item = 0; item < count; ++item) {
      EXPECT_EQ(record_at<layout::StatusWord>(verdicts, item).status,
                item % 2 == 0 ? layout::kOk : layout::kInvalid);
    }
  }
}

}  // namespace pqaccel::bench
