// The standard LWE tops on batches too large for co-simulation, and on extreme operands.
#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/lwe_batches.hpp"

PQ_DECLARE_TOP(lwe_320_keygen_v1);
PQ_DECLARE_TOP(lwe_320_encrypt_v1);
PQ_DECLARE_TOP(lwe_320_decrypt_v1);

namespace pqaccel::bench {
namespace {

// Sets `count` packed coefficients, from an even one on, to `value`.
void fill_lwe_coefficients(Aligned& bytes, size_t first, size_t count, uint32_t value) {
  const uint32_t pair = value % layout::kLweModulus * (1 + layout::kLweModulus);
  for (size_t i = first; i < first + count; i += 2) std::memcpy(&bytes[i / 2 * 3], &pair, 3);
}

TEST(LweTops, CountsRoundTheLanes) {
  const LweSet& set = lwe_set("lwe-320");
  const LweKeys keys = lwe_keys(set);
  EXPECT_TRUE(matches_model(lwe_320_keygen_v1, lwe_keygen_batch(set, 3)));
  for (const uint32_t count : {63, 64, 65}) {
    EXPECT_TRUE(matches_model(lwe_320_encrypt_v1, lwe_encrypt_batch(set, keys.key_record, count)));
    EXPECT_TRUE(matches_model(lwe_320_decrypt_v1, lwe_decrypt_batch(set, keys.packed_r2, count)));
  }
}

TEST(LweTops, ExtremeKeysAndRecords) {
  const LweSet& set = lwe_set("lwe-320");
  for (const uint8_t byte : {0x00, 0xff}) {
    Batch keygen = lwe_keygen_batch(set, 1);
    Batch encrypt = lwe_encrypt_batch(set, Aligned(layout::lwe_key_record_bytes(set.n), byte), 1);
    for (Batch* batch : {&keygen, &encrypt}) std::fill(batch->in.begin(), batch->in.end(), byte);
    EXPECT_TRUE(matches_model(lwe_320_keygen_v1, keygen));
    EXPECT_TRUE(matches_model(lwe_320_encrypt_v1, encrypt));
  }
  for (const uint32_t entry : {set.cdt_entries, -set.cdt_entries}) {
    Aligned r2(layout::lwe_matrix_bytes(set.n));
    fill_lwe_coefficients(r2, 0, size_t{set.n} * layout::kLweBlockBits, entry);
    Batch decrypt = lwe_decrypt_batch(set, r2, 2);
    fill_lwe_coefficients(decrypt.in, 0, set.n, layout::kLweModulus - 1);
    EXPECT_TRUE(matches_model(lwe_320_decrypt_v1, decrypt));
  }
}

TEST(LweTops, DecodingTurnsAtTheQuarters) {
  const LweSet& set = lwe_set("lwe-320");
  Batch batch = lwe_decrypt_batch(set, Aligned(layout::lwe_matrix_bytes(set.n)), 1);
  for (const uint32_t w : {0, 1023, 1024, 2048, 3071, 3072, 4095}) {
    fill_lwe_coefficients(batch.in, set.n, layout::kLweBlockBits, w);
    Aligned block(layout::kLweBlockBits / 8, w >= 1024 && w < 3072 ? 0xff : 0);
    block.resize(sizeof(layout::LweBlock));
    EXPECT_EQ(launch(lwe_320_decrypt_v1, batch), block) << w;
    EXPECT_EQ(batch.expected(), block) << w;
  }
}

TEST(LweTops, NoOutputDependsOnWhatMemoryHeldBefore) {
  const LweSet& set = lwe_set("lwe-320");
  const LweKeys keys = lwe_keys(set);
  const DirtyMemories dirty;
  EXPECT_TRUE(matches_model(lwe_320_keygen_v1, lwe_keygen_batch(set, 1)));
  EXPECT_TRUE(matches_model(lwe_320_encrypt_v1, lwe_encrypt_batch(set, keys.key_record, 2)));
  EXPECT_TRUE(matches_model(lwe_320_decrypt_v1, lwe_decrypt_batch(set, keys.packed_r2, 2)));
}

}  // namespace
}  // namespace pqaccel::bench
