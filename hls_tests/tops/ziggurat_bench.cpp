#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/rejection_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModel) {
  for (const Batch& batch : {rejection_batch(rough_ziggurat(1), layout::kShakePrng, 1),
                             rejection_batch(rough_ziggurat(215), layout::kTriviumPrng, 3),
                             rejection_batch(rough_ziggurat(1 << 20), layout::kAesPrng, 1)}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
  }
}

}  // namespace pqaccel::bench
