#include "kernels/io/row_packing.hpp"

#include <gtest/gtest.h>

#include <random>

#include "kernels/hls/row.hpp"

namespace pqaccel::kernel {
namespace {

TEST(RowPacking, LaysEveryWidthOutLowestFirstAndBack) {
  constexpr unsigned kRows = 64;
  std::mt19937_64 random(1);
  RowPacker packer;
  RowUnpacker unpacker;
  for (unsigned bits = 1; bits <= 128; ++bits) {
    const Uint128 mask = ~Uint128{0} >> (128 - bits);
    std::vector<Uint128> rows, unpacked;
    std::vector<Beat> expected(bits), packed;
    for (unsigned i = 0; i < kRows; ++i) {
      rows.push_back((Uint128{random()} << 64 | random()) & mask);
      for (unsigned bit = 0, at = i * bits; bit < bits; ++bit, ++at) {
        expected[at / 64] |= static_cast<Beat>(rows[i] >> bit & 1) << at % 64;
      }
    }
    for (unsigned step = 0, taken = 0, read = 0; step < packing_steps(kRows, bits); ++step) {
      Beat beat = 0;
      const Uint128 offered = packer.wants_row() ? rows.at(taken++) : mask;
      if (packer.step(offered, bits, beat)) packed.push_back(beat);
      RowBits row = 0;
      const Beat next = unpacker.wants_beat(bits) ? expected.at(read++) : random();
      if (unpacker.step(next, bits, row)) unpacked.push_back(row & mask);
    }
    EXPECT_EQ(packed, expected) << bits;
    EXPECT_TRUE(unpacked == rows) << bits;
  }
}

TEST(Row, KeepsEachLaneToItsField) {
  auto row = Row<23, 4>::zero();
  row.put(2, ~0U);
  row.put(3, 5);
  EXPECT_EQ(std::vector({row[0], row[1], row[2], row[3]}), std::vector({0U, 0U, 0x7fffffU, 5U}));
}

}  // namespace
}  // namespace pqaccel::kernel
