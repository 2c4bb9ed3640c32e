// Products of row vectors by a stored matrix, modulo 2^12.
//
// The multipliers cover a tile up to four columns wide and Lanes / 4 rows high, which moves down
// the matrix and then on to the next four columns. Rows are dealt round the banks and a bank's word
// is a quad, so the matrix arrives row by row at a quad a cycle, with no transposition.
#pragma once

#include "kernels/arith/quad.hpp"

namespace pqaccel {
namespace kernel {

// A product takes Rows * Columns / Lanes cycles, after Rows / 4 to load its vector. Only the low
// MatrixBits or VectorBits of an entry are stored, as a signed number: 12 holds any residue.
template <unsigned Rows, unsigned Columns, unsigned Lanes, unsigned MatrixBits, unsigned VectorBits>
class MatrixMultiplier {
  static constexpr unsigned kWidth = smaller(Lanes, 4);
  static constexpr unsigned kHeight = Lanes / kWidth;
  static constexpr unsigned kTurns = 4 / kWidth;  // fewer than four lanes serve a quad in turns
  static constexpr unsigned kLines = Rows / kHeight;
  static constexpr unsigned kRowQuads = Columns / 4;
  static constexpr unsigned kVectorBanks = divide_up(kHeight, 4);
  static constexpr unsigned kTreeLevels = log2_ceil(kHeight);
  // The RAMs, a DSP, a cycle for each level of the tree, the sum and the write.
  static constexpr unsigned kDepth = 2 + 4 + kTreeLevels + 2;

  static_assert(is_power_of_two(Lanes) && Rows % (4 * kVectorBanks) == 0 && Columns % 4 == 0,
                "tiles must cover the matrix exactly");

 public:
  PQ_INLINE void load_matrix(Stream<Quad>& in) {
    unsigned row = 0;
    unsigned quad = 0;
    PQ_LOOP(load_matrix)
    for (unsigned i = 0; i != Rows * kRowQuads; ++i) {
      PQ_PIPELINE;
      const Beat word = resized<MatrixBits>(in.read()).packed;
      PQ_UNROLLED for (unsigned bank = 0; bank < kHeight; ++bank) {
        matrix_.store_if(bank == row % kHeight, bank, quad * kLines + row / kHeight, word);
      }
      const bool ends_row = quad + 1 == kRowQuads;
      row += ends_row ? 1 : 0;
      quad = ends_row ? 0 : quad + 1;
    }
  }

  // Reads Rows / 4 quads and writes Columns / 4.
  PQ_INLINE void multiply(Stream<Quad>& in, Stream<Quad>& out) {
    load_vector(in);
    Quad sums = Quad::zero();
    unsigned step = 0;
    PQ_LOOP(multiply_accumulate)
    for (unsigned cycle = 0; cycle != Rows * Columns / Lanes; ++cycle) {
      PQ_PIPELINE_OF(1, kDepth);
      const Quad terms = tile_sums(cycle / kTurns, step / kTurns, step % kTurns);
      sums = add_quads(Quad{once_known(terms.packed, Beat{sums.packed})}, terms);
      const bool last = step + 1 == kLines * kTurns;
      write_if(last, out, sums);
      sums.packed = sums.packed & -Beat{!last};
      step = last ? 0 : step + 1;
    }
  }

 private:
  using Residue = Uint<kQuadFieldBits>;

  template <unsigned Bits>
  static PQ_INLINE Residue entry(Beat word, unsigned field) {
    const uint32_t raised = static_cast<uint32_t>(word >> (Bits * field)) << (32 - Bits);
    return static_cast<uint32_t>(static_cast<int32_t>(raised) >> (32 - Bits));
  }

  PQ_INLINE void load_vector(Stream<Quad>& in) {
    PQ_LOOP(load_vector)
    for (unsigned i = 0; i != Rows / 4; ++i) {
      PQ_PIPELINE;
      const Beat word = resized<VectorBits>(in.read()).packed;
      PQ_UNROLLED for (unsigned bank = 0; bank < kVectorBanks; ++bank) {
        vector_.store_if(bank == i % kVectorBanks, bank, i / kVectorBanks, word);
      }
    }
  }

  // What rows line * kHeight and on add to the quad of columns whose words are at `address`.
  PQ_INLINE Quad tile_sums(unsigned address, unsigned line, unsigned turn) {
    Registers<Residue, Lanes> terms;
    PQ_UNROLLED for (unsigned bank = 0; bank < kHeight; ++bank) {
      const Beat factors = vector_.at(bank / 4, line * kHeight / (4 * kVectorBanks));
      const Residue factor = entry<VectorBits>(factors, (line * kHeight + bank) % 4);
      const Beat word = matrix_.at(bank, address);
      PQ_UNROLLED for (unsigned i = 0; i < kWidth; ++i) {
        terms[bank * kWidth + i] = factor * entry<MatrixBits>(word, turn * kWidth + i);
      }
    }
    PQ_UNROLLED for (unsigned level = 1; level <= kTreeLevels; ++level) {
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes / 2; ++lane) {
        if (lane < Lanes >> level) terms[lane] += terms[lane + (Lanes >> level)];
      }
    }
    Quad sums = Quad::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < 4; ++lane) {
      const uint32_t sum = terms[lane % kWidth];
      sums.put(lane, lane / kWidth == turn ? sum : 0);
    }
    return sums;
  }

  TwoPortBanks<Uint<4 * MatrixBits>, kHeight, kLines * kRowQuads, MatrixMultiplier, 0> matrix_;
  TwoPortBanks<Uint<4 * VectorBits>, kVectorBanks, Rows / 4 / kVectorBanks, MatrixMultiplier, 1>
      vector_;
};

}  // namespace kernel
}  // namespace pqaccel
