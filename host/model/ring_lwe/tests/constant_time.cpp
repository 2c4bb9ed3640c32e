#include "host/model/testing/ring_lwe_support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {

TEST(ConstantTime, RingLweKeyGeneration) {
  const auto seeds = random_ring_lwe_records<layout::RingLweSeed>(5, 1);
  for (const auto& seed : seeds) mark_secret(seed.bytes);
  on_every_unit([&] {
    for (const RingLweSet& set : ring_lwe_sets()) {
      Records<layout::RingLweKeyPair> keys;
      const auto keygen = [&] { keys = run<layout::RingLweKeyPair>(ring_lwe_keygen(set), seeds); };
      EXPECT_EQ(count_leaks(keygen), 0u);
      EXPECT_TRUE(depends_on_secret(bytes_of(keys[0].secret_key.r2)));
      EXPECT_GT(count_leaks_without_declassifying(keygen), 0u);
    }
  });
}

// The rest declassifies nothing.
TEST(ConstantTime, RingLweRawBlocks) {
  on_every_unit([&] {
    for (const RingLweSet& set : ring_lwe_sets()) {
      const layout::RingLweDecapsShared keys = ring_lwe_keys(set);
      const auto messages = random_ring_lwe_records<layout::RingLweMessage>(3, 2);
      for (const auto& message : messages) mark_secret(bytes_of(message));
      mark_secret(bytes_of(keys.secret_key));
      Records<layout::RingLweDecrypted> found;
      const auto round_trip = [&] {
        const auto blocks = ring_lwe_blocks(set, keys.public_key, messages);
        found = run<layout::RingLweDecrypted>(ring_lwe_decrypt(set, keys.secret_key), blocks.data(),
                                              3, 3);
      };
      EXPECT_EQ(count_leaks_without_declassifying(round_trip), 0u);
      EXPECT_TRUE(depends_on_secret(found[0].bytes));
    }
  });
}

TEST(ConstantTime, RingLweKem) {
  const RingLweSet& set = ring_lwe_set("ring-lwe-512");
  on_every_unit([&] {
    const layout::RingLweDecapsShared keys = ring_lwe_keys(set);
    const auto messages = random_ring_lwe_records<layout::RingLweSeed>(2, 3);
    for (const auto& message : messages) mark_secret(message.bytes);
    mark_secret(bytes_of(keys.secret_key));
    Records<layout::RingLweSeed> found;
    const auto exchange = [&] {
      const auto sent =
          run<layout::RingLweEncapsulation>(ring_lwe_encaps(set, keys.public_key), messages);
      Records<layout::RingLweKemCiphertext> ciphertexts{sent[0].ciphertext, sent[1].ciphertext};
      ciphertexts[1].blocks[0][0] ^= 1;
      found = run<layout::RingLweSeed>(ring_lwe_decaps(set, keys), ciphertexts);
    };
    EXPECT_EQ(count_leaks_without_declassifying(exchange), 0u);
    for (const auto& secret : found) EXPECT_TRUE(depends_on_secret(secret.bytes));
  });
}

}  // namespace pqaccel::model::test
