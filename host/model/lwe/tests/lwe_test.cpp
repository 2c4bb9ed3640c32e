#include <cmath>

#include "host/model/testing/lwe_support.hpp"

namespace pqaccel::model::test {
namespace {

constexpr size_t kLweKeys = 40, kLweBlocksPerKey = 1000;

// How many standard deviations the count of wrong blocks lies from the given rate.
double lwe_failure_score(const LweSet& set, double rate) {
  size_t failures = 0;
  for (size_t number = 0; number < kLweKeys; ++number) {
    const LweKey key(set, number);
    const auto items = lwe_random_records<layout::LweEncryptInput>(kLweBlocksPerKey, ~number);
    const auto blocks = key.decrypt(key.encrypt(items));
    for (size_t i = 0; i < items.size(); ++i) {
      failures += equal(items[i].message, blocks[i].message) ? 0 : 1;
    }
  }
  const double expected = rate * kLweKeys * kLweBlocksPerKey;
  return (static_cast<double>(failures) - expected) / std::sqrt(expected);
}

}  // namespace

TEST(Lwe, BlocksFailAtTheComputedRate) {
  EXPECT_LT(std::abs(lwe_failure_score(lwe_set("lwe-192"), 0.0046)), 4);
  EXPECT_LT(std::abs(lwe_failure_score(lwe_set("lwe-256"), 0.0064)), 4);
  EXPECT_LT(std::abs(lwe_failure_score(lwe_set("lwe-320"), 0.0096)), 4);
}

TEST(Lwe, TheRateOfWiderNoiseIsCaught) {
  LweSet wider = lwe_set("lwe-192");  // sigma 3.54 for 3.33
  wider.n = 256;
  EXPECT_GT(lwe_failure_score(wider, 0.0064), 4);
}

TEST(Lwe, EveryUnitAndBatchSizeGivesTheSameBytes) {
  const auto all = lwe_random_records<layout::LweEncryptInput>(17, 1);
  for (const LweSet& set : lwe_sets()) {
    const LweKey key(set, 1);
    const SecretBytes key_record = key.key_record(), ciphertexts = key.encrypt(all);
    const auto blocks = key.decrypt(ciphertexts);
    on_every_unit([&] {
      EXPECT_EQ(key.key_record(), key_record);
      for (const size_t count : {0, 1, 3, 4, 5, 7, 8, 9, 17}) {
        const SecretBytes some = key.encrypt({all.data(), all.data() + count});
        EXPECT_TRUE(equal(some, {ciphertexts.data(), some.size()})) << count;
        const size_t bytes = count * sizeof blocks[0];
        EXPECT_TRUE(equal({key.decrypt(some).data(), bytes}, {blocks.data(), bytes})) << count;
      }
    });
  }
}

}  // namespace pqaccel::model::test
