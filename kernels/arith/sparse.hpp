// The low-Hamming-weight multiplier: a * c in Z[x]/(x^n + 1), where c is a short list of terms
// +-x^k (kernels/interface/polymul_layout.hpp). It needs no multiplier. Each lane has its own copy
// of a and adds one term to a column in a cycle, so the time does not depend on the terms.
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/hls/uint.hpp"
#include "kernels/interface/polymul_layout.hpp"

namespace pqaccel {
namespace kernel {

// Multiplies `Rows` polynomials at once. Their coefficients are signed fields of `Bits` bits.
template <unsigned MaxN, unsigned MaxWeight, unsigned Lanes, unsigned Rows, unsigned Bits>
class SparseMultiplier {
  static_assert(Rows * Bits <= 64 && Bits <= 32, "a beat holds one column of every row");

 public:
  using Sum = std::conditional_t<(Bits + bit_length(MaxWeight) <= 32), int32_t, int64_t>;

  // Coefficient `index` of every row, the first in the lowest bits.
  PQ_INLINE void store(unsigned index, Beat column) {
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) copies_.store(lane, index, column);
  }

  PQ_INLINE void load(Stream<Beat>& columns, unsigned n) {
    PQ_LOOP(sparse_load)
    for (unsigned i = 0; i < n; ++i) {
      PQ_PIPELINE;
      store(i, columns.read());
    }
  }

  PQ_INLINE void store_term(unsigned index, uint16_t term) {
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      if (lane == index % Lanes) terms_.store(lane, index / Lanes, term);
    }
  }

  // Multiplies by the first `weight` terms. n is a power of two.
  PQ_INLINE void multiply(unsigned n, unsigned weight) {
    const unsigned steps = larger(1, divide_up(weight, Lanes));
    Sums sums;
    sums.fill(0);
    unsigned column = 0;
    unsigned step = 0;
    PQ_LOOP(sparse_columns)
    for (unsigned cycle = 0; cycle < n * steps; ++cycle) {
      PQ_PIPELINE;
      Sums added;
      partial_sums(n, weight, column, step, added);
      const bool last = step + 1 == steps;
      PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
        const Sum sum = sums[row] + added[row];
        products_.store(row, column, sum);
        sums[row] = last ? 0 : sum;
      }
      column += last ? 1 : 0;
      step = last ? 0 : step + 1;
    }
  }

  // `row` is a constant.
  PQ_INLINE Sum product(unsigned row, unsigned index) { return products_.at(row, index); }

 private:
  using Sums = Registers<Sum, Rows>;

  PQ_INLINE void partial_sums(unsigned n, unsigned weight, unsigned column, unsigned step,
                              Sums& added) {
    added.fill(0);
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const unsigned term = terms_.at(lane, step);
      const unsigned degree = term & (n - 1);
      const Sum used = -Sum{step * Lanes + lane < weight};
      const bool negative = ((term & layout::kNegativeTerm) != 0) != (column < degree);
      const Beat fields = copies_.at(lane, (column - degree) & (n - 1));
      PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
        const Sum value = static_cast<int64_t>(fields << (64 - Bits * (row + 1))) >> (64 - Bits);
        added[row] += (negative ? -value : value) & used;
      }
    }
  }

  Banks<Uint<Rows * Bits>, Lanes, MaxN, SparseMultiplier, 0> copies_;
  Banks<uint16_t, Lanes, divide_up(MaxWeight, Lanes), SparseMultiplier, 1> terms_;
  Banks<Sum, Rows, MaxN, SparseMultiplier, 2> products_;
};

}  // namespace kernel
}  // namespace pqaccel
