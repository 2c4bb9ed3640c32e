#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/ring_lwe_batches.hpp"

PQ_DECLARE_TOP(comba_v1);
PQ_DECLARE_TOP(ntt_v1);
PQ_DECLARE_TOP(sparse_v1);

namespace pqaccel::bench {
namespace {

TEST(PolymulTops, MatchTheModelAtEveryDegreeAndAtExtremeModuli) {
  for (uint32_t n = layout::kMinDegree; n <= layout::kMaxDegree; n *= 2) {
    for (const uint32_t q : {2U, 3U, 4096U, 51750913U, 1U << 30, layout::kMaxModulus}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", q " << q);
      EXPECT_TRUE(matches_model(comba_v1, comba_batch(n, q, 3)));
      for (const uint32_t weight : {0U, 1U, 15U, std::min(n, 17U), n}) {
        EXPECT_TRUE(matches_model(sparse_v1, sparse_batch(n, q, weight, 3)));
      }
    }
  }
}

TEST(PolymulTops, MatchTheModelAtAwkwardCounts) {
  for (const uint32_t count : {15, 17, 63, 65, 1025}) {
    EXPECT_TRUE(matches_model(comba_v1, comba_batch(16, 7681, count)));
    EXPECT_TRUE(matches_model(sparse_v1, sparse_batch(16, 7681, 3, count)));
  }
}

TEST(PolymulTops, WrapWithANegativeSign) {
  Batch batch = comba_batch(64, 97, 1);
  std::fill(batch.in.begin(), batch.in.end(), 0);
  record_at<uint32_t>(batch.in, 63) = 1;
  record_at<uint32_t>(batch.in, 64 + 1) = 1;
  Aligned minus_one(4 * 64);
  record_at<uint32_t>(minus_one) = 96;
  EXPECT_EQ(launch(comba_v1, batch), minus_one);
}

TEST(NttTop, AgreesWithCombaAtEveryDegree) {
  for (uint32_t n = layout::kMinDegree; n <= layout::kMaxDegree; n *= 2) {
    for (const uint32_t q : {12289U, 8380417U, 2147473409U}) {
      const uint32_t count = 3 + 1024 / n;
      EXPECT_EQ(launch(ntt_v1, ntt_batch(n, q, count)), launch(comba_v1, comba_batch(n, q, count)))
          << "n " << n << ", q " << q;
    }
  }
}

TEST(NttTop, WrapsWithANegativeSign) {
  Batch batch = ntt_batch(64, 257, 1);
  std::fill(batch.in.begin(), batch.in.end(), 0);
  record_at<uint32_t>(batch.in, 63) = 1;
  record_at<uint32_t>(batch.in, 64 + 1) = 1;
  Aligned minus_one(4 * 64);
  record_at<uint32_t>(minus_one) = 256;
  EXPECT_EQ(launch(ntt_v1, batch), minus_one);
}

TEST(NttTop, ShowsNothingOfWhatMemoryHeldBefore) {
  EXPECT_FALSE(shows_stale_memory(ntt_v1, ntt_batch(16, 12289, 3)));
}

}  // namespace
}  // namespace pqaccel::bench
