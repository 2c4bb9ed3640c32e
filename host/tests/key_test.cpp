#include <gtest/gtest.h>
#include <openssl/err.h>
#include <rapidcheck/gtest.h>

#include "host/run/cpu_backend.hpp"
#include "host/scheme/scheme.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {
namespace {

KeyPair new_pair(std::string_view scheme) {
  Options options;
  options.backend = BackendKind::kCpu;
  options.seed = Seed{};
  return Accelerator(options).keygen(scheme);
}

TEST(Key, GivesItsPublicKey) {
  for (const auto& scheme : all_schemes()) {
    const KeyPair pair = new_pair(scheme->name());
    EXPECT_EQ(pair.secret_key.public_key().serialize(), pair.public_key.serialize());
  }
}

TEST(Key, OpensOnlyWithItsPassphrase) {
  const Key key = new_pair("ml-dsa-44").secret_key;
  const std::string file = key.serialize("word");
  ERR_clear_error();
  EXPECT_EQ(Key::parse(file, "word").serialize(), key.serialize());
  EXPECT_THROW(Key::parse(file, "other"), InputError);
  EXPECT_THROW(Key::parse(file), InputError);
  EXPECT_EQ(ERR_peek_error(), 0U);
}

// Its last 32 bytes, z, are free.
RC_GTEST_PROP(Key, AnyChangedBitOfAnExpandedKemKeyIsRefused, ()) {
  const Scheme& scheme = find_scheme("ml-kem-512");
  static const SecretBytes sound =
      scheme.expanded_key(open_cpu_backend(1)->executor(0), Bytes(64, 7));
  scheme.check_key(Field::kSecretKey, sound);
  SecretBytes key = sound;
  const size_t bit = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, 8 * (key.size() - 32)));
  key[bit / 8] ^= 1 << bit % 8;
  RC_ASSERT_THROWS_AS(scheme.check_key(Field::kSecretKey, key), InputError);
}

}  // namespace
}  // namespace pqaccel
