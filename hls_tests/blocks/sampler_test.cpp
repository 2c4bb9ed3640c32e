#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "host/model/sha3.hpp"
#include "host/model/tesla/sets.hpp"
#include "kernels/sampler/cdt.hpp"
#include "kernels/sampler/challenge.hpp"
#include "kernels/sampler/largest_sum.hpp"

namespace pqaccel::kernel {
namespace {

TEST(Cdt, StepsUpJustPastEveryEntry) {
  for (const TeslaSet* set : tesla_sets()) {
    const layout::TeslaKeygenShared shared = set->keygen_shared();
    Cdt<10> cdt;
    for (unsigned i = 0; i < Cdt<10>::kEntries; ++i) cdt.store_if(true, i, shared.cdt[i]);
    EXPECT_EQ(cdt.magnitude(0), 0U);
    EXPECT_EQ(cdt.magnitude(~uint64_t{0}), set->cdt_entries);
    for (unsigned i = 0; i < set->cdt_entries; ++i) {
      ASSERT_EQ(cdt.magnitude(shared.cdt[i]), i);
      ASSERT_EQ(cdt.magnitude(shared.cdt[i] + 1), i + 1);
    }
  }
}

RC_GTEST_PROP(LargestSum, EqualsSortingAndAdding, (std::vector<uint8_t> values)) {
  LargestSum<11, 8> largest;
  for (const uint8_t value : values) largest.add(value);
  std::sort(values.rbegin(), values.rend());
  values.resize(11);
  RC_ASSERT(largest.sum() == std::accumulate(values.begin(), values.end(), 0U));
}

using Commitment = std::array<uint64_t, 4>;
using DenseChallenge = std::array<int, 512>;

template <unsigned Weight>
DenseChallenge encoded(const Commitment& commitment) {
  Beat hash[kShake256RateBeats];
  model::shake256({bytes_of(commitment)}, reinterpret_cast<uint8_t*>(hash), sizeof hash);
  Challenge<512, Weight> challenge;
  challenge.encode(hash, 0);
  DenseChallenge c{};
  for (unsigned i = 0; i < Weight; ++i) {
    c[challenge.term(i) % 512] += (challenge.term(i) & layout::kNegativeTerm) != 0 ? -1 : 1;
  }
  return c;
}

TEST(Challenge, OfTheZeroCommitmentIsKnown) {
  DenseChallenge expected{};
  for (const int degree : {362, 451}) expected[degree] = 1;
  for (const int degree : {29, 54, 70, 131, 273, 274, 294, 356, 370}) expected[degree] = -1;
  EXPECT_EQ(encoded<11>({}), expected);
}

RC_GTEST_PROP(Challenge, EqualsTheDenseShuffle, (const Commitment& commitment)) {
  uint16_t words[68];
  model::shake256({bytes_of(commitment)}, reinterpret_cast<uint8_t*>(words), sizeof words);
  uint32_t signs = words[0] | uint32_t{words[1]} << 16;
  DenseChallenge expected{};
  for (unsigned i = 512 - 24, word = 2; i < 512; ++word) {
    const unsigned j = words[word] % 512;
    if (j > i) continue;
    expected[i++] = expected[j];
    expected[j] = signs % 2 != 0 ? -1 : 1;
    signs /= 2;
  }
  RC_ASSERT(encoded<24>(commitment) == expected);
}

}  // namespace
}  // namespace pqaccel::kernel
