#include <memory>

#include "host/model/tesla/sets.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/tests/block_routines.hpp"

namespace pqaccel::model::test {

TEST(Packing, PutsEveryBitInItsPlaceAtEveryWidth) {
  on_every_unit([] {
    constexpr size_t kCount = 128;
    for (unsigned bits = 1; bits <= 31; ++bits) {
      const Bytes packed = random_bytes(kCount * bits / 8 + 64, bits);
      std::vector<uint32_t> expected(kCount), fields(kCount);
      for (size_t i = 0; i < kCount * bits; ++i) {
        expected[i / bits] |= (packed[i / 8] >> i % 8 & 1u) << i % bits;
      }
      routines<BlockRoutines>().unpack_bits(packed.data(), kCount, bits, fields.data());
      EXPECT_EQ(fields, expected) << bits;
      Bytes repacked = packed;
      std::fill_n(repacked.begin(), kCount * bits / 8, 0xa5);
      routines<BlockRoutines>().pack_bits(expected.data(), kCount, bits, repacked.data());
      EXPECT_EQ(repacked, packed) << bits;
    }
  });
}

TEST(Ntt, EvaluatesAtOddPowersOfPsiInTheDocumentedOrder) {
  constexpr uint32_t kDegree = 256, kQ = 7681, kPsi = 62;
  const auto plan = std::make_unique<NttPlan>();
  make_ntt_plan(*plan, kDegree, kQ, kPsi);
  on_every_unit([&] {
    uint32_t poly[kDegree], spectrum[kDegree];
    for (uint32_t i = 0; i < kDegree; ++i) poly[i] = 4 * kQ - 1 - i * i % (4 * kQ);
    routines<BlockRoutines>().forward_ntt(*plan, poly, spectrum);
    const size_t lanes = routines<BlockRoutines>().lanes32;
    for (uint32_t k = 0; k < kDegree; ++k) {
      uint32_t reversed = 0, value = 0;
      for (unsigned bit = 0; bit < 8; ++bit) reversed |= (k >> bit & 1) << (7 - bit);
      const uint32_t point = power_mod(kPsi, 2 * reversed + 1, kQ);
      for (size_t i = kDegree; i-- > 0;) value = (value * point + poly[i]) % kQ;
      const size_t in_run = k % (2 * lanes), place = k - in_run + in_run / 2 + k % 2 * lanes;
      ASSERT_LT(spectrum[place], 4 * kQ);
      ASSERT_EQ(spectrum[place] % kQ, value) << k;
    }
  });
}

TEST(Cdt, AWordCountsAnEntryOnlyOnceItExceedsIt) {
  const TeslaSet& set = tesla_set("ring-tesla-ii");
  std::vector<uint64_t> words{0, UINT64_MAX};
  std::vector<int16_t> expected{0, static_cast<int16_t>(set.cdt_entries)};
  for (uint32_t i = 0; i < 2 * set.cdt_entries; ++i) {
    words.push_back(set.cdt[i / 2] + i % 2);
    expected.push_back(static_cast<int16_t>((i + 1) / 2));
  }
  words.resize(1024);
  expected.resize(1024);
  on_every_unit([&] {
    std::vector<int16_t> magnitudes(words.size());
    routines<BlockRoutines>().scan_cdt(set.cdt, set.cdt_entries,
                                       reinterpret_cast<const uint8_t*>(words.data()), words.size(),
                                       magnitudes.data());
    EXPECT_EQ(magnitudes, expected);
  });
}

}  // namespace pqaccel::model::test
