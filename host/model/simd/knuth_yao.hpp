// Knuth-Yao, bit-sliced as in Karmakar et al.: a vector is one wire of a circuit, for as many draws
// as it has bits. The circuit is read from the table, so any sigma runs without a rebuild.
#pragma once

#include "host/model/simd/word_halves.hpp"
#include "host/model/table_routines.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

class SlicedKnuthYao {
 public:
  // Bit i of a wire's lane l belongs to draw i * kLanes64 + l.
  static constexpr size_t kDraws = 64 * kLanes64;

  void draw(const LeafCircuit& circuit, const uint64_t* const* uniforms, size_t words, size_t first,
            uint32_t* magnitudes) {
    for (size_t word = 0; word < words; ++word) slice(uniforms[word] + first, bits_ + 64 * word);
    decode(64 * words, circuit.suffix_bits);
    U64 outputs[8] = {};
    evaluate(circuit, outputs);
    unslice(outputs, magnitudes + first);
  }

 private:
  // Transposes each square of 8 by 8 cells of `cell` bits, whose rows are the eight vectors.
  template <unsigned cell>
  PQACCEL_INLINE static void transpose_cells(U64 (&rows)[8]) {
    PQACCEL_UNROLL
    for (unsigned step = 1; step < 8; step *= 2) {
      const unsigned shift = cell * step;
      const uint64_t low = ~uint64_t{0} / ((uint64_t{1} << shift) + 1);
      PQACCEL_UNROLL
      for (unsigned row = 0; row < 8; ++row) {
        if ((row & step) != 0) continue;
        const U64 difference = (rows[row] >> shift ^ rows[row + step]) & low;
        rows[row] ^= difference << shift;
        rows[row + step] ^= difference;
      }
    }
  }

  // Wire 0 is the top bit.
  static void slice(const uint64_t* words, U64* wires) {
    U64 rows[8];
    for (size_t column = 0; column < 8; ++column) {
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8; ++i) rows[i] = load<U64>(words + (8 * i + column) * kLanes64);
      transpose_cells<8>(rows);
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8; ++i) wires[63 - 8 * i - column] = rows[i];
    }
    for (size_t byte = 0; byte < 8; ++byte) {
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8; ++i) rows[i] = wires[63 - 8 * byte - i];
      transpose_cells<1>(rows);
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8; ++i) wires[63 - 8 * byte - i] = rows[i];
    }
  }

  void decode(size_t bits, size_t suffix_bits) {
    for (size_t i = 0; i < layout::kMaxSuffixBits; ++i) bits_[bits + i] = U64{};
    U64 all_ones = ~U64{};
    for (size_t k = 0; k < bits; ++k) {
      ones_[k] = all_ones & ~bits_[k];
      all_ones &= bits_[k];
    }
    ones_[bits] = all_ones;
    suffixes_[1] = ~U64{};
    for (size_t place = 0; place < suffix_bits; ++place) {
      U64 parts[4] = {};
      for (size_t k = 0; k < bits; k += 4) {
        PQACCEL_UNROLL
        for (size_t i = 0; i < 4; ++i) parts[i] |= ones_[k + i] & bits_[k + i + 1 + place];
      }
      const U64 bit = parts[0] | parts[1] | parts[2] | parts[3];
      for (size_t node = size_t{1} << place; node < size_t{2} << place; ++node) {
        const U64 parent = suffixes_[node];
        suffixes_[2 * node] = parent & ~bit;
        suffixes_[2 * node + 1] = parent & bit;
      }
    }
  }

  // Output bit b is the parity of the rows so far, taken each time that bit b of the row changes.
  void evaluate(const LeafCircuit& circuit, U64 (&outputs)[8]) const {
    U64 even{}, odd{};
    const LeafCircuit::Leaf* leaf = circuit.leaves;
    for (size_t row = 1; row < circuit.rows; ++row) {
      const LeafCircuit::Leaf* end = circuit.leaves + circuit.row_ends[row];
      for (; leaf + 1 < end; leaf += 2) {
        even |= ones_[leaf[0].ones] & suffixes_[leaf[0].suffix];
        odd |= ones_[leaf[1].ones] & suffixes_[leaf[1].suffix];
      }
      if (leaf < end) {
        even |= ones_[leaf->ones] & suffixes_[leaf->suffix];
        ++leaf;
      }
      const size_t next = row + 1 < circuit.rows ? row + 1 : 0;
      for (size_t changed = row ^ next; changed != 0; changed &= changed - 1) {
        outputs[__builtin_ctzl(changed)] ^= even | odd;
      }
    }
  }

  static void unslice(U64 (&outputs)[8], uint32_t* magnitudes) {
    transpose_cells<1>(outputs);  // byte m of outputs[j] is now bit 8m + j of the wires
    PQACCEL_UNROLL
    for (size_t j = 0; j < 8; j += 2) {
      const U32 halves[2] = {word_halves<0>(outputs[j], outputs[j + 1]),
                             word_halves<1>(outputs[j], outputs[j + 1])};
      PQACCEL_UNROLL
      for (size_t m = 0; m < 8; ++m) {
        store(magnitudes + (8 * m + j) * kLanes64, halves[m / 4] >> 8 * (m % 4) & 0xff);
      }
    }
  }

  U64 bits_[layout::kWalkColumns + layout::kMaxSuffixBits];
  U64 ones_[layout::kWalkColumns + 1];
  U64 suffixes_[2 << layout::kMaxSuffixBits];
};

}  // namespace pqaccel::model::PQACCEL_UNIT
