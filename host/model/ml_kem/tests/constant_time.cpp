#include "host/model/ml_kem/ml_kem.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {
namespace {

// Five items fill the lanes and leave one for the single-message sponge.
constexpr size_t kKemItems = 5;

// Every record is the parts, joined.
SecretBytes run_kem(const MlKemKernel& kernel, std::initializer_list<ByteView> parts) {
  SecretBytes in, out(kKemItems * kernel.out_bytes);
  for (size_t item = 1; item <= kKemItems; ++item) {
    for (const ByteView part : parts) append(in, part);
    in.resize(item * kernel.in_bytes);
  }
  kernel.function(in.data(), out.data(), kKemItems);
  return out;
}

}  // namespace

TEST(ConstantTime, MlKemKeyGeneration) {
  const Bytes seed = random_bytes(64, 1);
  mark_secret(seed);
  on_every_unit([&] {
    for (const MlKemSet& set : kMlKemSets) {
      SecretBytes keys;
      const auto generate = [&] { keys = run_kem(ml_kem_keygen(set), {seed}); };
      EXPECT_EQ(count_leaks(generate), 0u);
      EXPECT_TRUE(depends_on_secret({keys.data(), set.mode.vector_bytes()}));
      if (&set == kMlKemSets) {
        EXPECT_GT(count_leaks_without_declassifying(generate), 0u);
      }
    }
  });
}

// Only the trial of a key declassifies anything: its verdict. The control is a secret public key,
// whose matrix is rejection sampled.
TEST(ConstantTime, MlKemEncapsulationAndDecapsulation) {
  const Bytes message = random_bytes(32, 2);
  mark_secret(message);
  on_every_unit([&] {
    for (const MlKemSet& set : kMlKemSets) {
      const SecretBytes keys = run_kem(ml_kem_keygen(set), {random_bytes(64, 1)});
      const ByteView dk(keys.data(), set.mode.dk_bytes());
      const ByteView ek = dk.slice(set.mode.vector_bytes(), set.mode.ek_bytes());
      mark_secret(dk.slice(0, set.mode.vector_bytes()));
      mark_secret(dk.slice(dk.size() - 32, 32));
      const auto exchange = [&] {
        EXPECT_TRUE(ml_kem_dk_has_its_digest(set, dk));
        for (const SecretBytes& sent : {run_kem(ml_kem_encaps(set, ek), {message}),
                                        run_kem(ml_kem_encaps(set, {}), {ek, message})}) {
          const ByteView c(sent.data(), set.mode.ciphertext_bytes());
          EXPECT_TRUE(depends_on_secret(c));
          EXPECT_TRUE(depends_on_secret(run_kem(ml_kem_decaps(set, dk), {c})));
          EXPECT_TRUE(depends_on_secret(run_kem(ml_kem_decaps(set, {}), {dk, c})));
        }
      };
      EXPECT_EQ(count_leaks_without_declassifying(exchange), 0u);
      const auto try_key = [&] {
        run_kem(ml_kem_decaps_trying_keys(set), {dk, Bytes(set.mode.ciphertext_bytes())});
        ml_kem_dk_is_reduced(set, dk);
        EXPECT_TRUE(ml_kem_decaps_trying_keys(set, dk).key_is_valid);
      };
      EXPECT_EQ(count_leaks(try_key), 0u);
      if (&set != kMlKemSets) continue;
      EXPECT_GT(count_leaks_without_declassifying(try_key), 0u);
      mark_secret(ek);
      EXPECT_GT(count_leaks([&] { ml_kem_encaps(set, ek); }), 0u);
    }
  });
}

}  // namespace pqaccel::model::test
