// Knuth-Yao, bit-sliced as in Karmakar et al.: a wire of the circuit has 512 bits, one for each
// of as many draws. The circuit is read from the table, so any sigma runs without a rebuild.
#pragma once

#include "host/model/simd/word_halves.hpp"
#include "host/model/table_routines.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

class SlicedKnuthYao {
 public:
  static constexpr size_t kDraws = 8 * LeafCircuit::kWireBytes;

  void draw(const LeafCircuit& circuit, const uint64_t* const* uniforms, size_t words, size_t first,
            uint32_t* magnitudes) {
    for (size_t part = 0; part < kParts; ++part) {
      for (size_t word = 0; word < words; ++word) {
        slice(uniforms[word] + first + part * kPartDraws, bits_ + 64 * word);
      }
      decode(part, 64 * words, circuit.suffix_bits);
    }
    U64 outputs[kParts][8] = {};
    evaluate(circuit, outputs);
    for (size_t part = 0; part < kParts; ++part) {
      unslice(outputs[part], magnitudes + first + part * kPartDraws);
    }
  }

 private:
  // A wire is this many vectors. Bit i of lane l belongs to the vector's draw i * kLanes64 + l.
  static constexpr size_t kParts = LeafCircuit::kWireBytes / kVectorBytes;
  static constexpr size_t kPartDraws = kDraws / kParts;
  using Wire = U64[kParts];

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

  // Shifts the leading ones out, by halves: each step keeps only the bits that may still matter.
  void drop_leading_ones(size_t bits, size_t suffix_bits) {
    for (size_t i = 0; i < layout::kMaxSuffixBits; ++i) bits_[bits + i] = U64{};
    for (size_t run = bits / 2; run != 0; run /= 2) {
      U64 all_ones = bits_[0];
      for (size_t i = 1; i < run; ++i) all_ones &= bits_[i];
      for (size_t i = 0; i < run + suffix_bits; ++i)
        bits_[i] ^= all_ones & (bits_[i] ^ bits_[i + run]);
    }
  }

  void decode(size_t part, size_t bits, size_t suffix_bits) {
    U64 all_ones = ~U64{};
    PQACCEL_UNROLL
    for (size_t k = 0; k < bits; ++k) {
      ones_[k][part] = all_ones & ~bits_[k];
      all_ones &= bits_[k];
    }
    ones_[bits][part] = all_ones;
    drop_leading_ones(bits, suffix_bits);
    suffixes_[1][part] = ~U64{};
    for (size_t place = 0; place < suffix_bits; ++place) {
      const U64 bit = bits_[1 + place];
      for (size_t node = size_t{1} << place; node < size_t{2} << place; ++node) {
        const U64 parent = suffixes_[node][part];
        suffixes_[2 * node][part] = parent & ~bit;
        suffixes_[2 * node + 1][part] = parent & bit;
      }
    }
  }

  PQACCEL_INLINE void add_leaf(uint32_t leaf, Wire& sum) const {
    const uint8_t* ones = reinterpret_cast<const uint8_t*>(ones_) + (leaf & 0xffff);
    const uint8_t* suffix = reinterpret_cast<const uint8_t*>(suffixes_) + (leaf >> 16);
    PQACCEL_UNROLL
    for (size_t part = 0; part < kParts; ++part) {
      sum[part] |= load<U64>(ones + part * kVectorBytes) & load<U64>(suffix + part * kVectorBytes);
    }
  }

  // Output bit b is the parity of the rows so far, taken each time that bit b of the row changes.
  void evaluate(const LeafCircuit& circuit, U64 (&outputs)[kParts][8]) const {
    Wire even = {}, odd = {};
    const LeafCircuit::Leaf* leaf = circuit.leaves;
    for (size_t row = 1; row < circuit.rows; ++row) {
      for (; leaf != circuit.leaves + circuit.row_ends[row]; leaf += 2) {
        const auto pair = load<uint64_t>(leaf);  // loads are what limits this loop
        add_leaf(static_cast<uint32_t>(pair), even);
        add_leaf(pair >> 32, odd);
      }
      const size_t next = row + 1 < circuit.rows ? row + 1 : 0;
      for (size_t changed = row ^ next; changed != 0; changed &= changed - 1) {
        PQACCEL_UNROLL
        for (size_t part = 0; part < kParts; ++part) {
          outputs[part][__builtin_ctzl(changed)] ^= even[part] | odd[part];
        }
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
  Wire ones_[layout::kWalkColumns + 1];
  Wire suffixes_[2 << layout::kMaxSuffixBits];
};

}  // namespace pqaccel::model::PQACCEL_UNIT
