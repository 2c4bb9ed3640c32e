#include "host/model/ml_dsa/ml_dsa.hpp"

#include "host/model/testing/support.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model::test {
namespace {

SecretBytes launch_ml_dsa(const MlDsaLaunch& launch, const SecretBytes& in) {
  const size_t count = in.size() / launch.in_bytes;
  return run<uint8_t>(launch.function, in.data(), count, count * launch.out_bytes);
}

void append_signing_record(SecretBytes& records, const MlDsaLaunch& launch, ByteView key,
                           uint32_t length) {
  const size_t start = records.size();
  append(records, key);
  records.resize(start + launch.key_bytes);
  if (key.size() == sizeof(layout::MlDsaSeed::seed)) records.back() = 1;
  append(records, bytes_of(layout::MlDsaMessage{length, 0, {}, {}, {}}));
}

}  // namespace

// Enough items for every lane to change its key several times, with refused ones in between.
TEST(MlDsa, RawKeysSignLikePreparedOnesUnlessTheyAreUnsound) {
  constexpr size_t kItems = 28;
  on_every_unit([] {
    for (const MlDsaSet& set : ml_dsa_sets()) {
      const MlDsaLaunch keygen = ml_dsa_keygen(set), raw = ml_dsa_sign_with_raw_keys(set),
                        trusting = ml_dsa_sign(set, {});
      const SecretBytes seeds = secret_copy(random_bytes(kItems * keygen.in_bytes, 1));
      const SecretBytes pairs = launch_ml_dsa(keygen, seeds);
      const size_t damaged_bytes[] = {0, 64, 127, 128,
                                      set.secret_key_bytes - 1};  // rho, tr, s1, t0
      SecretBytes raw_in, trusted_in, expected;
      for (uint32_t i = 0; i < kItems; ++i) {
        SecretBytes key =
            secret_copy({&pairs[i * keygen.out_bytes + layout::padded_bytes(set.public_key_bytes)],
                         set.secret_key_bytes});
        append_signing_record(trusted_in, trusting, key, i);
        const MlDsaLaunch prepared = ml_dsa_sign(set, key);
        SecretBytes alone;
        append_signing_record(alone, prepared, {}, i);
        append(expected, launch_ml_dsa(prepared, alone));
        if (i % 3 == 0) assign(key, {&seeds[i * keygen.in_bytes], sizeof(layout::MlDsaSeed::seed)});
        if (i % 3 == 1) {
          key[damaged_bytes[i / 3 % 5]] ^= 1;
          EXPECT_THROW(ml_dsa_public_key(set, key), InputError);
        }
        append_signing_record(raw_in, raw, key, i);
      }
      EXPECT_TRUE(launch_ml_dsa(trusting, trusted_in) == expected) << set.name;

      for (size_t i = 1; i < kItems; i += 3) {
        const layout::MlDsaResult refused{layout::kInvalid, 0, {}};
        uint8_t* end = std::fill_n(&expected[i * raw.out_bytes], raw.out_bytes, 0);
        std::memcpy(end - sizeof refused, &refused, sizeof refused);
      }
      EXPECT_TRUE(launch_ml_dsa(raw, raw_in) == expected) << set.name;
    }
  });
}

// s2 is added after the product, so a step in its first coefficient is the same step in t0's. The
// key then agrees with itself, and only its range gives it away.
TEST(MlDsa, AConsistentKeyIsRefusedOnceASecretLeavesItsRange) {
  const MlDsaSet& set = ml_dsa_set("ml-dsa-65");
  const size_t s2_at = 128 + set.l * 128, t0_at = s2_at + set.k * 128;
  on_every_unit([&] {
    const SecretBytes pair = launch_ml_dsa(ml_dsa_keygen(set), secret_copy(random_bytes(64, 2)));
    const MlDsaLaunch raw = ml_dsa_sign_with_raw_keys(set);
    for (const int field : {8, 9}) {
      SecretBytes key = secret_copy(
                      {&pair[layout::padded_bytes(set.public_key_bytes)], set.secret_key_bytes}),
                  in;
      const int step = field - key[s2_at] % 16, low = key[t0_at] + 256 * key[t0_at + 1] + step;
      key[s2_at] += step;
      key[t0_at] = low % 256;
      key[t0_at + 1] = low / 256;
      append_signing_record(in, raw, key, 0);
      EXPECT_EQ(launch_ml_dsa(raw, in)[raw.out_bytes - sizeof(layout::MlDsaResult)],
                field <= 8 ? layout::kOk : layout::kInvalid);
    }
  });
}

}  // namespace pqaccel::model::test
