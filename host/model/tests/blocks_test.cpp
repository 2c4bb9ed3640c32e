#include <memory>
#include <random>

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

// With ML-DSA's modulus, whose largest sums only just fit.
TEST(Ntt, TheUnreducedInverseAgreesUpToItsBound) {
  constexpr uint32_t kDegree = 256, kQ = 8380417, kPsi = 1753;
  const auto plan = std::make_unique<NttPlan>();
  make_ntt_plan(*plan, kDegree, kQ, kPsi);
  on_every_unit([&] {
    for (uint32_t zeros = 0; zeros <= kDegree; ++zeros) {
      std::vector<uint32_t> expected(kDegree);
      for (uint32_t i = 0; i < kDegree; ++i) expected[i] = (i & zeros) != 0 ? 0 : 2 * kQ - 1;
      std::vector<uint32_t> poly = expected;
      routines<BlockRoutines>().inverse_ntt(*plan, expected.data());
      routines<BlockRoutines>().unreduced_inverse_ntt(*plan, poly.data());
      ASSERT_EQ(poly, expected) << zeros;
    }
  });
}

TEST(HashQueue, AnyMixOfHashesGivesWhatEachGivesAlone) {
  constexpr size_t kRates[] = {72, 104, 136, 168}, kGuardBytes = 200;
  const Bytes text = random_bytes(1000, 1);
  on_every_unit([&] {
    std::mt19937 random(1);
    for (size_t trial = 0; trial < 200; ++trial) {
      std::vector<QueuedHash> jobs(1 + random() % (trial % 2 == 0 ? 4 : 40));
      std::vector<Bytes> found(jobs.size()), expected(jobs.size());
      for (size_t i = 0; i < jobs.size(); ++i) {
        const size_t rate = kRates[random() % std::size(kRates)];
        const auto near_a_block = [&] { return rate * (1 + random() % 4) - 1 + random() % 3; };
        const size_t in_bytes = random() % 2 == 0 ? near_a_block() : random() % 300;
        const size_t out_bytes = random() % 2 == 0 ? near_a_block() : 1 + random() % 900;
        found[i] = expected[i] = Bytes(out_bytes + kGuardBytes, 0xa5);
        jobs[i] = {static_cast<QueuedHash::Way>(random() % 3),
                   1 + random() % 168,
                   rate,
                   0x1f,
                   &text[i],
                   in_bytes,
                   found[i].data(),
                   out_bytes};
        routines<BlockRoutines>().hash(rate, 0x1f, &text[i], &in_bytes, 1, expected[i].data(),
                                       out_bytes);
      }
      routines<BlockRoutines>().queue_hashes(jobs.data(), jobs.size());
      ASSERT_EQ(found, expected) << trial;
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
