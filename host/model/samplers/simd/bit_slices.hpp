// Between words and bit slices, which hold one bit of each of 8 * kVectorBytes words. Only these
// two functions know which bit of a slice belongs to which word.
#pragma once

#include "host/model/simd/word_halves.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

template <size_t half, size_t cell_bytes>
struct Zipped {
  static constexpr size_t of(size_t cell) {
    constexpr size_t kCells = kVectorBytes / cell_bytes, kGroup = 16 / cell_bytes;
    return cell % 2 * kCells + cell / kGroup * kGroup + (half * kGroup + cell % kGroup) / 2;
  }
};

// Interleaves the cells of a and b within each 16 bytes, which takes two instructions.
template <typename Cells>
PQACCEL_INLINE void zip(U64 a, U64 b, U64& first, U64& second) {
  constexpr size_t kCellBytes = sizeof Cells{}[0];
  first = U64(shuffled<Zipped<0, kCellBytes>>(Cells(a), Cells(b)));
  second = U64(shuffled<Zipped<1, kCellBytes>>(Cells(a), Cells(b)));
}

// Row i takes byte i of every word. The bytes of neighbouring lanes end up interleaved.
PQACCEL_INLINE void transpose_bytes(U64 (&rows)[8]) {
  PQACCEL_UNROLL
  for (int step = 0; step < 4; ++step) {
    U64 next[8];
    PQACCEL_UNROLL
    for (size_t i = 0; i < 4; ++i) zip<U8>(rows[i], rows[i + 4], next[2 * i], next[2 * i + 1]);
    PQACCEL_UNROLL
    for (size_t i = 0; i < 8; ++i) rows[i] = next[i];
  }
}

// Transposes each square of 8 by 8 bits, whose rows are a byte of each vector.
PQACCEL_INLINE void transpose_bits(U64 (&rows)[8]) {
  PQACCEL_UNROLL
  for (unsigned step = 1; step < 8; step *= 2) {
    const uint64_t low = ~uint64_t{0} / ((uint64_t{1} << step) + 1);
    PQACCEL_UNROLL
    for (unsigned row = 0; row < 8; ++row) {
      if ((row & step) != 0) continue;
      const U64 difference = (rows[row] >> step ^ rows[row + step]) & low;
      rows[row] ^= difference << step;
      rows[row + step] ^= difference;
    }
  }
}

// Makes 64 slices, of which the first has the top bits.
inline void slice(const uint64_t* words, U64* slices) {
  U64 rows[8];
  for (size_t column = 0; column < 8; ++column) {
    PQACCEL_UNROLL
    for (size_t i = 0; i < 8; ++i) rows[i] = load<U64>(words + (8 * i + column) * kLanes64);
    transpose_bytes(rows);
    PQACCEL_UNROLL
    for (size_t i = 0; i < 8; ++i) slices[63 - 8 * i - column] = rows[i];
  }
  for (size_t byte = 0; byte < 8; ++byte) {
    PQACCEL_UNROLL
    for (size_t i = 0; i < 8; ++i) rows[i] = slices[63 - 8 * byte - i];
    transpose_bits(rows);
    PQACCEL_UNROLL
    for (size_t i = 0; i < 8; ++i) slices[63 - 8 * byte - i] = rows[i];
  }
}

// Makes numbers below 256 from 8 slices, of which the first has the lowest bits. It uses them up.
PQACCEL_INLINE void unslice(U64 (&slices)[8], uint32_t* numbers) {
  transpose_bits(slices);
  PQACCEL_UNROLL
  for (size_t j = 0; j < 8; j += 2) {
    U64 a = slices[j], b = slices[j + 1];
    PQACCEL_UNROLL
    for (int step = 0; step < 4; ++step) zip<U8>(a, b, a, b);
    zip<U64>(a, b, a, b);  // byte m of a's lane l is now number (8m + j) * kLanes64 + l
    const U32 halves[2] = {word_halves<0>(a, b), word_halves<1>(a, b)};
    PQACCEL_UNROLL
    for (size_t m = 0; m < 8; ++m) {
      store(numbers + (8 * m + j) * kLanes64, halves[m / 4] >> 8 * (m % 4) & 0xff);
    }
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT
