#include "generated/lwe_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/lwe_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {
  const LweSet& set = lwe_set(PQ_SET::kName);
  uint64_t seed = 0;
  for (const uint32_t count : {0, 1, 7, 1}) {
    const Batch batch = lwe_decrypt_batch(set, lwe_keys(set, ++seed).packed_r2, count);
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), batch));
  }
}

}  // namespace pqaccel::bench
