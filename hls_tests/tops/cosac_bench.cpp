#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/rejection_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModel) {
  for (const Batch& batch : aimed_batches(kCosacAims)) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
  }
}

}  // namespace pqaccel::bench
