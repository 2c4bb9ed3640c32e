// The narrow half Gaussians that rejection trials start from. Each maps 80 random bits, given as
// their top 64 and low 16, to x >= 0, with zero not halved.
#pragma once

#include "kernels/sampler/rejection/fixed_point.hpp"

namespace pqaccel {
namespace kernel {

// A trial's second word has the base's low 16 bits, then this sign bit.
PQ_INLINE bool is_positive(uint64_t word1) { return (word1 >> 16 & 1) != 0; }

struct BaseDraw {
  unsigned x;
  bool valid;
};

// The number of entries above the uniform.
template <unsigned Rows>
PQ_INLINE unsigned tails_above(const constants::Tail (&tails)[Rows], uint64_t high64,
                               uint16_t low16) {
  unsigned count = 0;
  PQ_UNROLLED for (unsigned i = 0; i < Rows; ++i) {
    count += high64 < tails[i].high64 + (low16 < tails[i].low16 ? 1 : 0) ? 1 : 0;
  }
  return count;
}

// Width 1, by a table.
struct CdtBase {
  static PQ_INLINE BaseDraw draw(uint64_t high64, uint16_t low16) {
    return {tails_above(constants::kUnitTails, high64, low16), true};
  }
  // Divides by the base's variance, in Q56.
  static PQ_INLINE uint64_t over_variance(uint64_t value) { return value; }
};

// Width 1 / sqrt(2 ln 2), with no table: one attempt of Sun's Algorithm 5, of which 78% succeed. It
// gives x when the first x^2 + 1 bits are zero but for a one at each i^2, i < x.
struct BinaryBase {
  static PQ_INLINE BaseDraw draw(uint64_t high64, uint16_t low16) {
    uint64_t ones = 0;
    BaseDraw result{0, false};
    PQ_UNROLLED for (unsigned x = 0; x <= 8; ++x) {
      const bool matches = x < 8 ? (high64 ^ ones) >> (63 - x * x) % 64 == 0
                                 : all_of(high64 == ones, low16 >> 15 == 0);
      result.x |= matches ? x : 0;
      result.valid |= matches;
      ones |= kOneQ63 >> x * x % 64;
    }
    return result;
  }
  static PQ_INLINE uint64_t over_variance(uint64_t value) {
    return scaled_product<60, 56, 55>(value, constants::kLn2);
  }
};

}  // namespace kernel
}  // namespace pqaccel
