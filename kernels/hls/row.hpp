// A row: the coefficients that a wide stage takes in one cycle.
#pragma once

#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

// `Lanes` fields of `Bits` bits, lowest first, and 128 bits at most. It is one integer, so a FIFO
// or a RAM of rows is exactly that wide. A lane must be a constant once loops are unrolled.
template <unsigned Bits, unsigned Lanes>
struct Row {
  static constexpr unsigned kFieldBits = Bits;
  static constexpr unsigned kLanes = Lanes;
  using Packed = Uint<Bits * Lanes>;

  Packed packed;

  static PQ_INLINE Row zero() { return {Packed(0)}; }

  PQ_INLINE uint32_t operator[](unsigned lane) const { return Uint<Bits>(packed >> (Bits * lane)); }

  // The lane must hold zero. The value is cut to the field.
  PQ_INLINE void put(unsigned lane, uint32_t value) {
    packed = Packed(packed | Packed(Uint<Bits>(value)) << (Bits * lane));
  }

  // Unlike `?:` between rows, this is never a branch.
  static PQ_INLINE Row either(bool takes_first, Row first, Row second) {
    Row row = zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint32_t a = first[lane], b = second[lane];
      row.put(lane, takes_first ? a : b);
    }
    return row;
  }
};

template <unsigned Bits, unsigned Lanes>
struct WidthOf<Row<Bits, Lanes>> {
  static constexpr unsigned kBits = Bits * Lanes;
};

}  // namespace kernel
}  // namespace pqaccel
