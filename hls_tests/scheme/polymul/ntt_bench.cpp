#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ring_lwe_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const uint32_t count : {0, 1, 4}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), ntt_batch(16, 12289, count)));
  }
  EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), ntt_batch(1024, 2147473409, 3)));
}

}  // namespace pqaccel::bench
