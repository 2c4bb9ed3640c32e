// A key that keeps what its check expanded must act as one that expands itself later.
#include <gtest/gtest.h>

#include "pqaccel/single.hpp"

namespace pqaccel {

// More of them at once than may keep their expansions.
TEST(CheckedKey, AnExpandedKeyDoesWhatItsSeedDoes) {
  constexpr size_t kCopies = 70;
  for (const char* scheme : {"ml-kem-512", "ml-dsa-44"}) {
    const KeyPair pair = single::keygen(scheme);
    const auto use = [&](const Key& key) {
      Bytes output(key.info().output_bytes);
      if (key.info().offers(Op::kSign)) {
        single::sign(key, Bytes(3, 1), output, {{}, "", false, /*deterministic=*/true});
        EXPECT_TRUE(single::verify(pair.public_key, Bytes(3, 1), output));
        return output;
      }
      Bytes sent(kSharedSecretBytes), opened = sent;
      single::encaps(pair.public_key, output, sent, Bytes(32, 1));
      single::decaps(key, output, opened);
      EXPECT_EQ(opened, sent);
      return opened;
    };
    const SecretBytes expanded = pair.secret_key.expanded();
    std::vector<Key> keys{Key::from_raw(scheme, pair.secret_key.raw(), true)};
    while (keys.size() <= kCopies) keys.push_back(Key::from_raw(scheme, expanded, true));
    const Bytes expected = use(pair.secret_key);
    for (const Key& key : keys) EXPECT_EQ(use(key), expected) << scheme;
  }
}

TEST(CheckedKey, DamageToTheSecretOrThePublicPartIsRefused) {
  for (const char* scheme : {"ml-kem-768", "ml-dsa-65"}) {
    const SecretBytes sound = single::keygen(scheme).secret_key.expanded();
    for (const size_t at : {size_t{200}, size_t{1500}, sound.size() - 40}) {
      SecretBytes damaged = sound;
      damaged[at] ^= 0x55;
      EXPECT_THROW(Key::from_raw(scheme, damaged, true), InputError) << scheme << ' ' << at;
    }
  }
}

}  // namespace pqaccel
