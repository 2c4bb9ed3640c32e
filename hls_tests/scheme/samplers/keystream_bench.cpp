#include "hls_tests/support/launch.hpp"
#include "host/model/testing/sampler_batches.hpp"

PQ_DECLARE_TOP(PQ_KERNEL);

namespace pqaccel::bench {

PQ_BENCH(MatchesTheModelWithEveryGenerator) {
  for (const uint32_t count : {0, 1, 6}) {
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), keystream_batch(64, count)));
    EXPECT_TRUE(matches_model(PQ_TOP(PQ_KERNEL), keystream_batch(1472, count)));
  }
}

}  // namespace pqaccel::bench
