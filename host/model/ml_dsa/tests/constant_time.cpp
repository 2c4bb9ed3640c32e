#include "host/model/ml_dsa/ml_dsa.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {
namespace {

SecretBytes run_ml_dsa(const MlDsaLaunch& launch, const SecretBytes& in, size_t count) {
  return run<uint8_t>(launch.function, in.data(), count, count * launch.out_bytes);
}

// Secret from end to end, so the code must say that rho is public.
SecretBytes tainted_ml_dsa_key(const MlDsaSet& set) {
  const SecretBytes keys = run_ml_dsa(ml_dsa_keygen(set), secret_copy(random_bytes(64, 1)), 1);
  SecretBytes key =
      secret_copy({&keys[layout::padded_bytes(set.public_key_bytes)], set.secret_key_bytes});
  mark_secret(key);
  return key;
}

}  // namespace

// Five items fill the lanes and leave one for the single-message sponge.
TEST(ConstantTime, MlDsaKeyGeneration) {
  const SecretBytes seeds = secret_copy(random_bytes(5 * sizeof(layout::MlDsaSeed), 1));
  mark_secret(seeds);
  on_every_unit([&] {
    for (const MlDsaSet& set : ml_dsa_sets()) {
      const MlDsaLaunch keygen = ml_dsa_keygen(set);
      SecretBytes keys;
      EXPECT_EQ(count_leaks([&] { keys = run_ml_dsa(keygen, seeds, 5); }), 0u);
      EXPECT_TRUE(depends_on_secret({&keys[keygen.out_bytes - 128], 64}));
      EXPECT_GT(count_leaks_without_declassifying([&] { run_ml_dsa(keygen, seeds, 1); }), 0u);
    }
  });
}

TEST(ConstantTime, MlDsaCheckOfAnExpandedKey) {
  on_every_unit([&] {
    for (const MlDsaSet& set : ml_dsa_sets()) {
      const SecretBytes key = tainted_ml_dsa_key(set);
      Bytes public_key;
      EXPECT_EQ(count_leaks([&] { public_key = ml_dsa_public_key(set, key); }), 0u);
      EXPECT_TRUE(depends_on_secret({&public_key[32], 64}));
    }
  });
}

TEST(ConstantTime, MlDsaSigning) {
  on_every_unit([&] {
    for (const MlDsaSet& set : ml_dsa_sets()) {
      const SecretBytes key = tainted_ml_dsa_key(set);
      for (const bool key_per_item : {false, true}) {
        const size_t count = key_per_item ? 1 : 5;
        SecretBytes in, signatures;
        for (size_t i = 0; i < count; ++i) {
          layout::MlDsaMessage message{static_cast<uint32_t>(i), 0, {}, {}, {}};
          mark_secret(message.coins);
          if (key_per_item) append(in, key);
          in.resize(layout::padded_bytes(in.size()));
          append(in, bytes_of(message));
        }
        const auto sign = [&] {
          signatures = run_ml_dsa(ml_dsa_sign(set, key_per_item ? ByteView() : key), in, count);
        };
        EXPECT_EQ(count_leaks(sign), 0u);
        EXPECT_TRUE(depends_on_secret({&signatures[set.commitment_bytes], 64}));
        if (key_per_item) {
          EXPECT_GT(count_leaks_without_declassifying(sign), 0u);
        }
      }
    }
  });
}

// A seed, a sound expanded key, and one whose t0 is wrong.
TEST(ConstantTime, MlDsaSigningWithRawKeys) {
  on_every_unit([&] {
    const MlDsaSet& set = ml_dsa_set("ml-dsa-44");
    const MlDsaLaunch sign = ml_dsa_sign_with_raw_keys(set);
    const SecretBytes key = tainted_ml_dsa_key(set);
    SecretBytes in(3 * sign.in_bytes), out;
    for (size_t i = 0; i < 3; ++i) std::copy(key.begin(), key.end(), &in[i * sign.in_bytes]);
    in[sign.key_bytes - 1] = 1;
    in[2 * sign.in_bytes + key.size() - 1] ^= 1;
    EXPECT_EQ(count_leaks([&] { out = run_ml_dsa(sign, in, 3); }), 0u);
    for (size_t i = 0; i < 3; ++i) {
      EXPECT_EQ(depends_on_secret({&out[i * sign.out_bytes + set.commitment_bytes], 64}), i < 2);
    }
    const auto prepare = [&] {
      EXPECT_TRUE(ml_dsa_sign_checking(set, {key.data(), 32}));
      EXPECT_TRUE(ml_dsa_sign_checking(set, key));
      EXPECT_FALSE(ml_dsa_sign_checking(set, {&in[2 * sign.in_bytes], key.size()}));
    };
    EXPECT_EQ(count_leaks(prepare), 0u);
  });
}

}  // namespace pqaccel::model::test
