#include "generated/ring_lwe_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/ring_lwe_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  for (const uint32_t count : {0, 1, 9}) {
    RingLweBatches batches(ring_lwe_set(PQ_SET::kName), count);
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batches.encrypt(count)));
  }
}

}  // namespace pqaccel::bench
