// ML-DSA's rounding and hints, in the kernels and in the model, against FIPS 204 as it is written.
#include "host/model/ml_dsa/routines.hpp"
#include "host/model/testing/support.hpp"
#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel::bench::ml_dsa_rounding {
namespace {

constexpr int32_t kQ = kMlDsaQ;

uint32_t residue(int32_t value) { return (value % kQ + kQ) % kQ; }

template <typename Set>
class MlDsaRounding : public testing::Test {
 protected:
  static constexpr int32_t kGamma2 = Set::kGamma2, kParts = Set::kHighParts;

  // Algorithm 36.
  static std::pair<uint32_t, int32_t> decompose(int32_t r) {
    int32_t low = r % (2 * kGamma2);
    if (low > kGamma2) low -= 2 * kGamma2;
    if (r - low == kQ - 1) return {0, low - 1};
    return {(r - low) / (2 * kGamma2), low};
  }

  // Algorithm 40.
  static uint32_t use_hint(bool hint, int32_t r) {
    const auto [high, low] = decompose(r);
    return (high + kParts + (!hint ? 0 : low > 0 ? 1 : -1)) % kParts;
  }

  // Calls check(high, low) for low parts at and beside -gamma2, 0 and gamma2.
  template <typename Check>
  static void at_every_edge(const Check& check) {
    for (int32_t high = 0; high < kParts; ++high) {
      for (const int32_t edge : {-kGamma2, 0, kGamma2}) {
        for (int32_t low = edge - 2; low <= edge + 2; ++low) {
          SCOPED_TRACE(std::to_string(high) + " and " + std::to_string(low));
          check(high, low);
        }
      }
    }
  }

  const MlDsaSet& set = ml_dsa_set(Set::kName);
  const kernel::ml_dsa::Set kernel_set = kernel::ml_dsa::set_with(Set::kK);
};

using BothGamma2s = testing::Types<MlDsa44, MlDsa87>;
TYPED_TEST_SUITE(MlDsaRounding, BothGamma2s);

TYPED_TEST(MlDsaRounding, DecomposesEveryResidue) {
  const std::vector<model::VectorUnit> units = model::available_vector_units();
  for (uint32_t first = 0; first < kQ; first += kMlDsaN) {
    uint32_t w[kMlDsaN], low[kMlDsaN];
    uint8_t high[kMlDsaN];
    for (uint32_t i = 0; i < kMlDsaN; ++i) {
      w[i] = (first + i) % kQ;
      const auto expected = this->decompose(w[i]);
      const auto parts = kernel::ml_dsa::decompose(this->kernel_set, w[i]);
      if (std::pair(parts.high, parts.low) != expected) FAIL() << "the kernel, at " << w[i];
      high[i] = expected.first;
      low[i] = expected.second;
    }
    for (const model::VectorUnit unit : units) {
      uint32_t its_low[kMlDsaN];
      uint8_t its_high[kMlDsaN];
      std::memcpy(its_low, w, sizeof w);
      model::routines<model::MlDsaRoutines>(unit).decompose(this->set, its_low, its_high);
      ASSERT_TRUE(std::equal(low, low + kMlDsaN, its_low) &&
                  std::equal(high, high + kMlDsaN, its_high))
          << name_of(unit) << ", from " << first;
    }
  }
}

// The signer has w - c * s2 in the middle of a high part, and c * t0 takes it to `low`.
TYPED_TEST(MlDsaRounding, HintsAtAndBesideGamma2RecoverEveryHighPart) {
  this->at_every_edge([&](int32_t high, int32_t low) {
    const int32_t middle = high * 2 * this->kGamma2, r = residue(middle + low / 2);
    const uint32_t shifted = residue(middle + low);
    const bool hint = this->decompose(shifted).first != this->decompose(r).first;
    EXPECT_EQ(this->use_hint(hint, shifted), static_cast<uint32_t>(high));
    EXPECT_EQ(kernel::ml_dsa::make_hint(this->kernel_set, high == 0, low), hint);
    model::test::on_every_unit([&] {
      const std::vector<uint32_t> lows(kMlDsaN, low);
      Bytes highs(kMlDsaN, high), hints(kMlDsaN);
      model::routines<model::MlDsaRoutines>().make_hints(this->set, lows.data(), highs.data(),
                                                         hints.data());
      EXPECT_TRUE(hints == Bytes(kMlDsaN, hint));
    });
  });
}

TYPED_TEST(MlDsaRounding, UsesEitherHintAtEveryEdge) {
  this->at_every_edge([&](int32_t high, int32_t low) {
    const uint32_t r = residue(high * 2 * this->kGamma2 + low);
    for (const bool hint : {false, true}) {
      const uint32_t expected = this->use_hint(hint, r);
      EXPECT_EQ(kernel::ml_dsa::use_hint(this->kernel_set, hint, r), expected);
      model::test::on_every_unit([&] {
        const std::vector<uint32_t> w(kMlDsaN, r);
        Bytes hints(kMlDsaN, hint), highs(kMlDsaN);
        model::routines<model::MlDsaRoutines>().use_hints(this->set, w.data(), hints.data(),
                                                          highs.data());
        EXPECT_TRUE(highs == Bytes(kMlDsaN, expected));
      });
    }
  });
}

}  // namespace
}  // namespace pqaccel::bench::ml_dsa_rounding
