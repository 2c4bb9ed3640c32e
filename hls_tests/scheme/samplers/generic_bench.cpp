#include "hls_tests/support/launch.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModel) {
  for (const AimRange& range : {kGenericAims, kHiddenAims}) {
    for (const Batch& batch : aimed_batches(range)) {
      EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
    }
  }
}

}  // namespace pqaccel::bench
