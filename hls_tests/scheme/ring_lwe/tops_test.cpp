// The NTT and Ring-LWE tops, beyond their benches.
#include "generated/ring_lwe_types.hpp"
#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/ring_lwe_batches.hpp"
#include "kernels/scheme/ring_lwe/kem.hpp"
#include "kernels/scheme/ring_lwe/keygen.hpp"

PQ_DECLARE_TOP(ring_lwe_256_keygen_v1);
PQ_DECLARE_TOP(ring_lwe_256_encrypt_v1);
PQ_DECLARE_TOP(ring_lwe_256_decrypt_v1);
PQ_DECLARE_TOP(ring_lwe_512_encaps_v1);
PQ_DECLARE_TOP(ring_lwe_512_decaps_v1);

namespace pqaccel::bench::ring_lwe_tops {
namespace {

const RingLweSet& small_set() { return ring_lwe_set("ring-lwe-256"); }
const RingLweSet& kem_set() { return ring_lwe_set("ring-lwe-512"); }

TEST(RingLweTops, EncryptOnThreeSponges) {
  EXPECT_TRUE(core_matches_model(kernel::ring_lwe::encrypt_core<RingLwe256, 3>,
                                 RingLweBatches(small_set()).encrypt(20)));
}

TEST(RingLweTops, DecapsulateOnOneSponge) {
  EXPECT_TRUE(core_matches_model(kernel::ring_lwe::decaps_core<RingLwe512, 1>,
                                 RingLweBatches(kem_set()).decaps(6)));
}

// Long enough to fill every stream that bypasses an NTT.
TEST(RingLweTops, TakeLongBatches) {
  RingLweBatches small(small_set()), kem(kem_set());
  EXPECT_TRUE(matches_model(ring_lwe_256_keygen_v1, small.keygen(70)));
  EXPECT_TRUE(matches_model(ring_lwe_256_decrypt_v1, small.decrypt(70)));
  EXPECT_TRUE(matches_model(ring_lwe_512_encaps_v1, kem.encaps(18)));
  EXPECT_TRUE(matches_model(ring_lwe_512_decaps_v1, kem.decaps(18)));
}

// With c1 = 0 and every c2 equal to w, the noisy message is the constant w.
TEST(RingLweTops, DecodeAtTheThresholdsAndRefuseFromQ) {
  const std::pair<uint32_t, int> cases[] = {{1920, 0}, {1921, 1}, {5760, 1},
                                            {5761, 0}, {7680, 0}, {7681, -1}};
  for (const auto& [w, bit] : cases) {
    Batch batch = RingLweBatches(small_set()).decrypt(1);
    std::fill(batch.in.begin(), batch.in.end(), 0);
    for (size_t at = 256 * 13; at < 512 * 13; ++at)
      batch.in[at / 8] |= (w >> at % 13 & 1) << at % 8;
    Aligned out = launch(ring_lwe_256_decrypt_v1, batch);
    EXPECT_TRUE(agrees_with_model(out, batch));
    const auto& decrypted = record_at<layout::RingLweDecrypted>(out);
    EXPECT_EQ(decrypted.result.status == layout::kOk ? decrypted.bytes[0] : -1, bit) << w;
  }
}

// This cap takes one draw in about sixty.
struct TightSet : RingLwe256 {
  static constexpr uint32_t kNormCap = 9090;
};

TEST(RingLweTops, RedrawLongKeysAndAtLastGiveUp) {
  RingLweSet set = small_set();
  set.norm_cap = TightSet::kNormCap;
  const Batch batch = RingLweBatches(set).keygen(12);
  Aligned out = run_core(kernel::ring_lwe::keygen_core<TightSet>, batch);
  EXPECT_TRUE(agrees_with_model(out, batch));
  const auto* pairs = &record_at<layout::RingLweKeyPair>(out);
  const auto made = std::count_if(
      pairs, pairs + 12, [](const auto& pair) { return pair.result.status == layout::kOk; });
  EXPECT_GT(made, 0);
  EXPECT_LT(made, 12);
}

TEST(RingLweTops, ShowNothingOfWhatMemoryHeldBefore) {
  RingLweBatches small(small_set()), kem(kem_set());
  EXPECT_FALSE(shows_stale_memory(ring_lwe_256_keygen_v1, small.keygen(2)));
  EXPECT_FALSE(shows_stale_memory(ring_lwe_256_encrypt_v1, small.encrypt(2)));
  EXPECT_FALSE(shows_stale_memory(ring_lwe_256_decrypt_v1, small.decrypt(2)));
  EXPECT_FALSE(shows_stale_memory(ring_lwe_512_encaps_v1, kem.encaps(2)));
  EXPECT_FALSE(shows_stale_memory(ring_lwe_512_decaps_v1, kem.decaps(2)));
}

}  // namespace
}  // namespace pqaccel::bench::ring_lwe_tops
