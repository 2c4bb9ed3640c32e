#include "generated/lwe_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "host/model/testing/lwe_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

// Co-simulation's buffers hold one public key.
PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  const LweSet& set = lwe_set(PQ_SET::kName);
  uint64_t seed = 0;
  for (const uint32_t count : {0, 1, 1}) {
    const Batch batch = lwe_keygen_batch(set, count, ++seed);
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
  }
}

}  // namespace pqaccel::bench
