#include "kernels/arith/reducers.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace pqaccel::kernel {
namespace {

template <template <uint32_t> class Reducer, uint32_t Q>
bool reduces_products(uint32_t a, uint32_t b) {
  for (const uint64_t x : {a % Q, 0U, 1U, Q - 1}) {
    for (const uint64_t y : {b % Q, Q - 1}) {
      const uint64_t reduced = Reducer<Q>::reduce(x * y);
      if (reduced >= Q || reduced * Reducer<Q>::kScale % Q != x * y % Q) return false;
    }
  }
  return true;
}

template <template <uint32_t> class Reducer, uint32_t... Q>
bool reduces_products_modulo(uint32_t a, uint32_t b) {
  return (reduces_products<Reducer, Q>(a, b) && ...);
}

RC_GTEST_PROP(Reducers, ReduceAnyProduct, (uint32_t a, uint32_t b)) {
  RC_ASSERT((reduces_products_modulo<MontgomeryReducer, 3329, 7681, 12289, 8380417>(a, b)));
  RC_ASSERT((reduces_products_modulo<MontgomeryReducer, 17, 2147473409>(a, b)));
  RC_ASSERT((reduces_products_modulo<BarrettReducer, 3329, 7681, 12289, 8380417>(a, b)));
  RC_ASSERT((reduces_products_modulo<TableReducer, 257, 3329, 7681, 12289>(a, b)));
}

using SeoTables = TableReducer<12289>;
constexpr uint32_t kGreatestShortened = 28671;

bool shortens(uint32_t x) {
  const uint32_t rest = SeoTables::shorten(x);
  return rest <= kGreatestShortened && rest % 12289 == x % 12289;
}

TEST(TableReduction, HasTheKnownEntries) {
  EXPECT_EQ(std::size(SeoTables::kTop.residues), 512U);
  EXPECT_EQ(SeoTables::kMiddle.residues[1], 4091);
  EXPECT_EQ(SeoTables::kTop.residues[1], 2731);
  EXPECT_EQ(SeoTables::kTop.residues[64], 4095);
}

// Every pair of table indices, with the low field on both sides of each carry into the second.
TEST(TableReduction, HoldsAtItsEdges) {
  for (uint32_t high = 0; high < 1U << 14; ++high) {
    const uint32_t middle = SeoTables::kMiddle.residues[high & 255];
    for (uint32_t carry = 0; carry <= 1U << 16; carry += 1U << 14) {
      for (const uint32_t low : {carry, carry - 1, carry - middle, carry - middle - 1}) {
        const uint32_t x = high << 16 | (low & 0xffff);
        ASSERT_TRUE(shortens(x)) << x;
      }
    }
  }
}

TEST(TableReduction, DISABLED_SlowHoldsOverItsWholeRange) {
  uint32_t wrong = 0;
  uint32_t greatest = 0;
  for (uint32_t x = 0; x < 1U << 30; ++x) {
    wrong += shortens(x) && (x >> 28 != 0 || SeoTables::reduce(x) == x % 12289) ? 0 : 1;
    greatest = std::max(greatest, SeoTables::shorten(x));
  }
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(greatest, kGreatestShortened);
}

}  // namespace
}  // namespace pqaccel::kernel
