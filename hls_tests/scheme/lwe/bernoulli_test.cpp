// Standard LWE with the Bernoulli sampler in place of the CDT.
#include "kernels/scheme/lwe/bernoulli.hpp"

#include "generated/lwe_types.hpp"
#include "hls_tests/scheme/lwe/bernoulli.hpp"
#include "hls_tests/support/run_core.hpp"
#include "kernels/scheme/lwe/encrypt.hpp"
#include "kernels/scheme/lwe/keygen.hpp"

namespace pqaccel::bench {
namespace {

using kernel::lwe::BernoulliSampler;

TEST(LweBernoulli, EncryptsAsTheModelDoesAndTheSchemeDecrypts) {
  const LweSet& set = lwe_set(Lwe256::kName);
  const LweKeys keys = lwe_keys(set);
  Batch sealing = lwe_bernoulli_batch(set, keys.key_record, 5);
  Batch opening = lwe_decrypt_batch(set, keys.packed_r2, sealing.count);
  opening.in = run_core(kernel::lwe::encrypt_core<Lwe256, 1, BernoulliSampler>, sealing);
  EXPECT_TRUE(agrees_with_model(opening.in, sealing));
  Aligned blocks = opening.expected();
  for (uint32_t i = 0; i < sealing.count; ++i) {
    EXPECT_TRUE(equal(record_at<layout::LweBlock>(blocks, i).message,
                      record_at<layout::LweEncryptInput>(sealing.in, i).message));
  }
}

// With every coin zero no trial passes, so e1, e2 and e3 are zero and the launch still ends.
TEST(LweBernoulli, EndsOnATableThatPassesNothing) {
  const LweSet& set = lwe_set(Lwe256::kName);
  Batch batch = lwe_bernoulli_batch(set, lwe_keys(set).key_record, 1);
  std::fill_n(batch.shared.begin(), sizeof(layout::BernoulliTable), 0);
  const Aligned out = run_core(kernel::lwe::encrypt_core<Lwe256, 1, BernoulliSampler>, batch);
  EXPECT_EQ(Aligned(out.begin(), out.begin() + layout::lwe_packed_bytes(set.n)),
            Aligned(layout::lwe_packed_bytes(set.n)));
}

TEST(LweBernoulli, MakesAKeyFromItsOwnNoise) {
  constexpr size_t kBits = layout::kLweBlockBits;
  const LweSet& set = lwe_set(Lwe192::kName);
  Batch batch = lwe_keygen_batch(set, 1);
  prepend_bernoulli_table(batch);
  const auto row_of = [&](layout::LweTag tag, uint32_t i) {
    return lwe_bernoulli_noise(set, tag, i, batch.in.data(), kBits);
  };
  std::vector<std::vector<int32_t>> r2(set.n);
  for (uint32_t i = 0; i < set.n; ++i) r2[i] = row_of(layout::kLweTagR2, i);
  Aligned key = batch.expected();  // A's seed does not depend on the sampler
  uint8_t* p = &key[sizeof(layout::LweSeed)];
  std::memset(p, 0, layout::lwe_matrix_bytes(set.n));
  for (uint32_t i = 0; i < set.n; ++i) {
    const auto a = lwe_stream(set, layout::kLweTagA, i, key.data(), set.n / 64);
    const auto r1 = row_of(layout::kLweTagR1, i);
    for (size_t j = 0; j < kBits; ++j) {
      uint32_t entry = r1[j];
      for (size_t k = 0; k < set.n; ++k) entry -= lwe_matrix_entry(a, k) * r2[k][j];
      set_lwe_field(p, i * kBits + j, entry);
    }
  }
  EXPECT_TRUE(run_core(kernel::lwe::keygen_core<Lwe192, 64, BernoulliSampler>, batch) == key);
}

}  // namespace
}  // namespace pqaccel::bench
