// Where implementations of ML-DSA have passed NIST's vectors and still been wrong. Each case runs
// on the kernels and on every vector unit of the model.
#include <numeric>

#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/ml_dsa_batches.hpp"
#include "host/model/testing/support.hpp"

PQ_DECLARE_TOP(ml_dsa_keygen_v1);
PQ_DECLARE_TOP(ml_dsa_sign_v1);
PQ_DECLARE_TOP(ml_dsa_verify_v1);

namespace pqaccel::bench::dsa {
namespace {

using model::test::on_every_unit;
using Top = decltype(&ml_dsa_sign_v1);

class MlDsa : public testing::TestWithParam<std::string> {
 protected:
  // The kernel's output, which every unit of the model must give too.
  template <typename MakeBatch>
  static Aligned agreed(Top top, const MakeBatch& make_batch) {
    Aligned out = launch(top, make_batch());
    on_every_unit([&] { EXPECT_TRUE(agrees_with_model(out, make_batch())); });
    return out;
  }

  Batch claim(const MlDsaSet& judge, const Aligned& signature, uint64_t message) const {
    Batch batch = empty_batch(model::ml_dsa_verify(judge, keys.public_key));
    add_record(batch, {bytes_of(message_of(message)), signature});
    return batch;
  }

  bool verifies(const Aligned& signature, uint64_t message = 0) const {
    Aligned out = agreed(ml_dsa_verify_v1, [&] { return claim(set, signature, message); });
    return record_at<layout::StatusWord>(out).status == layout::kOk;
  }

  const MlDsaSet& set = ml_dsa_set(GetParam());
  const Keys keys = keys_of(set);
};

INSTANTIATE_TEST_SUITE_P(Levels, MlDsa, testing::Values("ml-dsa-44", "ml-dsa-65", "ml-dsa-87"));

TEST_P(MlDsa, BatchesPassTheSlotsAndTheLanes) {
  agreed(ml_dsa_sign_v1, [&] { return signing_batch(set, keys.secret_key, 99); });
  agreed(ml_dsa_sign_v1, [&] { return signing_batch(set, {}, 10); });
  for (const bool key_per_item : {false, true}) {
    Aligned out = agreed(ml_dsa_verify_v1, [&] { return verifying_batch(set, key_per_item, 11); });
    for (size_t i = 0; i < 11; ++i) {
      EXPECT_EQ(record_at<layout::StatusWord>(out, i).status,
                i % 2 == 0 ? layout::kOk : layout::kInvalid);
    }
  }
}

// The first three lists give the same hints as the good one, so only a check of the encoding can
// refuse them.
TEST_P(MlDsa, RefusesEveryOtherEncodingOfTheHints) {
  const size_t ends = set.signature_bytes - set.k, list = ends - set.omega;
  uint64_t message = 0;
  Aligned good = signature_of(set, keys.secret_key, message);
  while (good[ends] < 2 || good.back() == set.omega) {
    good = signature_of(set, keys.secret_key, ++message);
  }
  const auto verifies_after = [&](const auto& change) {
    Aligned signature = good;
    change(signature);
    return verifies(signature, message);
  };
  EXPECT_TRUE(verifies(good, message));
  EXPECT_FALSE(verifies_after([&](Aligned& s) { std::swap(s[list], s[list + 1]); })) << "unordered";
  EXPECT_FALSE(verifies_after([&](Aligned& s) {
    std::copy_backward(&s[list], &s[ends - 1], &s[ends]);
    for (size_t row = 0; row < set.k; ++row) ++s[ends + row];
  })) << "repeated";
  for (size_t at = list + good.back(); at < ends; ++at) {
    EXPECT_FALSE(verifies_after([&](Aligned& s) { s[at] = 1; })) << "padding at " << at;
  }
  for (const uint8_t end : {set.omega + 1, 255U}) {
    EXPECT_FALSE(verifies_after([&](Aligned& s) { s.back() = end; })) << "too many";
    EXPECT_FALSE(verifies_after([&](Aligned& s) {
      std::iota(&s[list], &s[ends], 0);
      std::fill(&s[ends], &s.back() + 1, end);
    })) << "too many, all rising";
  }
  EXPECT_FALSE(verifies_after([&](Aligned& s) { s[ends + 1] = 0; })) << "a falling count";
}

// The least and the greatest coefficient.
std::pair<int32_t, int32_t> extremes_of_z(const MlDsaSet& set, const Aligned& signature) {
  std::pair<int32_t, int32_t> extremes;
  for (size_t bit = 0; bit < set.l * kMlDsaN * set.z_bits; bit += set.z_bits) {
    uint32_t word = 0;
    std::memcpy(&word, &signature[set.commitment_bytes + bit / 8], sizeof word);
    const auto z = static_cast<int32_t>(set.gamma1 - (word >> bit % 8) % (2 * set.gamma1));
    extremes = {std::min(extremes.first, z), std::max(extremes.second, z)};
  }
  return extremes;
}

// A signer whose beta is one too small makes such signatures, and a verifier like it takes them.
TEST_P(MlDsa, RefusesZOnTheBoundAndTakesItJustInside) {
  MlDsaSet lax = set;
  --lax.beta;
  const auto bound = static_cast<int32_t>(set.gamma1 - set.beta);
  std::vector<int32_t> wanted = {bound, -bound, bound - 1, 1 - bound};
  Batch signing = signing_batch(lax, keys.secret_key, 1);
  for (uint64_t message = 0; !wanted.empty(); ++message) {
    ASSERT_LT(message, 20'000U);
    record_at<MlDsaMessage>(signing.in) = message_of(message);
    Aligned signature = signing.expected();
    signature.resize(set.signature_bytes);
    const auto [least, greatest] = extremes_of_z(set, signature);
    const int32_t z = greatest > -least ? greatest : least;
    const auto found = std::find(wanted.begin(), wanted.end(), z);
    if (found == wanted.end()) continue;
    wanted.erase(found);
    Aligned verdict = claim(lax, signature, message).expected();
    EXPECT_EQ(record_at<layout::StatusWord>(verdict).status, layout::kOk);
    EXPECT_EQ(verifies(signature, message), std::abs(z) < bound) << z;
    Aligned ours =
        agreed(ml_dsa_sign_v1, [&] { return signing_batch(set, keys.secret_key, 1, message); });
    ours.resize(set.signature_bytes);
    EXPECT_EQ(ours == signature, std::abs(z) < bound) << z;
  }
}

// In ML-DSA-65, seed 31 has four rejections in one entry of A. Seed 10063 needs a third block for a
// polynomial of s2, as about one seed in 15,000 does.
TEST_P(MlDsa, SamplesPastTheUsualBlocks) {
  agreed(ml_dsa_keygen_v1, [&] { return seeds_batch(set, {1, 2, 31, 4, 10063, 6, 7, 8, 10063}); });
  agreed(ml_dsa_sign_v1, [&] { return signing_batch(set, {}, 1, 31); });
}

TEST(MlDsaSeeds, TheRareOneNeedsAThirdBlock) {
  const uint64_t seed[4] = {10063};
  const uint8_t dimensions[] = {6, 5}, polynomial[] = {9, 0};
  uint8_t seeds[96], stream[2 * 136];
  model::shake256({bytes_of(seed), dimensions}, seeds, sizeof seeds);
  model::shake256({{seeds + 32, 64}, polynomial}, stream, sizeof stream);
  size_t accepted = 0;
  for (const uint8_t byte : stream) accepted += (byte % 16 < 9) + (byte / 16 < 9);
  EXPECT_LT(accepted, kMlDsaN);
}

// No sound key does this: with every t0 at an extreme, an attempt has about 110 hints, not 80.
TEST(MlDsaSigning, GivesUpAndReleasesNothingIfTheHintsNeverFit) {
  const MlDsaSet& set = ml_dsa_set("ml-dsa-44");
  Aligned key = keys_of(set).secret_key;
  Random random(1);
  bool ones = false;
  for (size_t bits = set.k * kMlDsaN * kMlDsaD, bit = 0; bit < bits; ++bit) {
    if (bit % kMlDsaD == 0) ones = random() % 2 != 0;
    uint8_t& byte = key[key.size() - bits / 8 + bit / 8];
    byte = byte >> 1 | (ones ? 0x80 : 0);
  }
  const Batch batch = signing_batch(set, key, 1);
  Aligned expected(padded_bytes(set.signature_bytes));
  append(expected, layout::MlDsaResult{layout::kGaveUp, layout::kMlDsaMaxAttempts, {}});
  EXPECT_TRUE(launch(ml_dsa_sign_v1, batch) == expected);
  EXPECT_TRUE(batch.expected() == expected);
}

// Message 0 fills its record, and message 1 is empty.
TEST_P(MlDsa, AShortMessageShowsNothingOfALongOneBeforeIt) {
  const Batch both = signing_batch(set, keys.secret_key, 2);
  const Aligned out = launch(ml_dsa_sign_v1, both);
  const Aligned second(out.begin() + both.out_record_bytes, out.end());
  EXPECT_TRUE(second ==
              agreed(ml_dsa_sign_v1, [&] { return signing_batch(set, keys.secret_key, 1, 1); }));
}

TEST_P(MlDsa, NoOutputDependsOnWhatMemoryHeldBefore) {
  EXPECT_FALSE(shows_stale_memory(ml_dsa_keygen_v1, seeds_batch(set, {1})));
  EXPECT_FALSE(shows_stale_memory(ml_dsa_sign_v1, signing_batch(set, {}, 2)));
  EXPECT_FALSE(shows_stale_memory(ml_dsa_verify_v1, verifying_batch(set, true, 2)));
}

// A new key for every 500 messages. The kernels and the model each do every round.
TEST_P(MlDsa, DISABLED_SlowSignsAndVerifies50000Messages) {
  constexpr uint32_t kRounds = 50'000, kPerKey = 500;
  for (uint32_t first = 0; first < kRounds; first += kPerKey) {
    const Keys pair = keys_of(set, first);
    const Batch signing = signing_batch(set, pair.secret_key, kPerKey, first);
    const Aligned signatures = launch(ml_dsa_sign_v1, signing);
    ASSERT_TRUE(agrees_with_model(signatures, signing)) << first;
    Batch verifying = empty_batch(model::ml_dsa_verify(set, pair.public_key));
    for (uint32_t i = 0; i < kPerKey; ++i) {
      add_record(verifying, {bytes_of(message_of(first + i)),
                             {&signatures[i * signing.out_record_bytes], set.signature_bytes}});
    }
    Aligned verdicts = launch(ml_dsa_verify_v1, verifying);
    ASSERT_TRUE(agrees_with_model(verdicts, verifying)) << first;
    for (uint32_t i = 0; i < kPerKey; ++i) {
      ASSERT_EQ(record_at<layout::StatusWord>(verdicts, i).status, layout::kOk) << first + i;
    }
  }
}

}  // namespace
}  // namespace pqaccel::bench::dsa
