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
  using Terms = Registers<uint16_t, Lanes>;

  // Coefficient `index` of every row, the first in the lowest bits.
  PQ_INLINE void store(unsigned index, Beat column) {
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane)
        copies_.store_if(true, lane, index, column);
  }

  // Adds the products with the first `count` terms, or with all of them, to the products so far. If
  // it `starts`, there are none so far. n is a power of two.
  PQ_INLINE void add(unsigned n, const Terms& terms, unsigned count, bool starts) {
    PQ_LOOP(sparse_columns)
    for (unsigned column = 0; column != n; ++column) {
      PQ_PIPELINE_OF(1, 4 + log2_ceil(Lanes));
      Registers<Sum, Rows> sums;
      PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
        sums[row] = products_.at(row, column) & -Sum{!starts};
      }
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const unsigned degree = terms[lane] & (n - 1);
        const bool negative = ((terms[lane] & layout::kNegativeTerm) != 0) != (column < degree);
        const Beat fields = copies_.at(lane, (column - degree) & (n - 1));
        PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
          const Sum value = static_cast<int64_t>(fields << (64 - Bits * (row + 1))) >> (64 - Bits);
          sums[row] += (negative ? -value : value) & -Sum{lane < count};
        }
      }
      PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
        products_.store_if(true, row, column, sums[row]);
      }
    }
  }

  // `row` is a constant.
  PQ_INLINE Sum product(unsigned row, unsigned index) { return products_.at(row, index); }

 private:
  TwoPortBanks<Uint<Rows * Bits>, Lanes, MaxN, SparseMultiplier, 0> copies_;
  TwoPortBanks<Sum, Rows, MaxN, SparseMultiplier, 1> products_;
};

}  // namespace kernel
}  // namespace pqaccel
