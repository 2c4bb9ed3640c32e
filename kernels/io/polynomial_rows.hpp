// Records hold polynomials one after another; multipliers want coefficient i of each in one beat.
#pragma once

#include "kernels/io/bit_packing.hpp"

namespace pqaccel {
namespace kernel {

// `Rows` polynomials of `N` coefficients, each in a field of `Bits` bits.
template <unsigned N, unsigned Rows, unsigned Bits>
class PolynomialRows {
  static_assert(Rows * Bits <= 64, "a column fits one beat");

 public:
  PQ_INLINE void set(unsigned row, unsigned index, uint64_t value) {
    PQ_UNROLLED for (unsigned r = 0; r < Rows; ++r) rows_.store_if(r == row, r, index, value);
  }

  PQ_INLINE void load(Stream<Beat>& in) {
    BitUnpacker<Bits> fields;
    PQ_LOOP(load_rows)
    for (unsigned i = 0; i < Rows * N; ++i) {
      PQ_PIPELINE;
      set(i / N, i % N, fields.read(in));
    }
  }

  // Row 0 is in the lowest bits.
  PQ_INLINE Beat column(unsigned index) {
    Beat beat = 0;
    PQ_UNROLLED for (unsigned r = 0; r < Rows; ++r) {
      beat |= static_cast<Beat>(rows_.at(r, index)) << (r * Bits);
    }
    return beat;
  }

  PQ_INLINE void send_columns(Stream<Beat>& out) {
    PQ_LOOP(send_columns)
    for (unsigned i = 0; i < N; ++i) {
      PQ_PIPELINE;
      out.write(column(i));
    }
  }

 private:
  TwoPortBanks<Uint<Bits>, Rows, N, PolynomialRows> rows_;
};

}  // namespace kernel
}  // namespace pqaccel
