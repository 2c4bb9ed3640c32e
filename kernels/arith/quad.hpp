// Four residues modulo 2^12 in the low 48 bits of a beat, the first lowest.
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

using Quad = Beat;

constexpr unsigned kQuadFieldBits = 12;
constexpr unsigned kQuadBits = 4 * kQuadFieldBits;

// `value` in every field.
constexpr Quad quad_of(uint32_t value) {
  return value * (low_mask(kQuadBits) / low_mask(kQuadFieldBits));
}

// `value` mod 2^12 in one field, and zero in the others.
PQ_INLINE Quad in_quad_field(uint32_t value, unsigned field) {
  return (value & low_mask(kQuadFieldBits)) << (kQuadFieldBits * field);
}

// The top bits are added apart, so that no carry crosses into the next field.
PQ_INLINE Quad add_quads(Quad a, Quad b) {
  constexpr Quad kTops = quad_of(1U << (kQuadFieldBits - 1));
  constexpr Quad kRest = low_mask(kQuadBits) ^ kTops;
  return ((a & kRest) + (b & kRest)) ^ ((a ^ b) & kTops);
}

PQ_INLINE Quad subtract_quads(Quad a, Quad b) { return add_quads(~a, b) ^ low_mask(kQuadBits); }

// The low `Bits` bits of four fields that start `From` bits apart, moved to start `To` bits apart.
template <unsigned Bits, unsigned From, unsigned To>
PQ_INLINE Beat respace_fields(Beat fields) {
  Beat moved = 0;
  PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
    moved |= (fields >> (From * i) & low_mask(Bits)) << (To * i);
  }
  return moved;
}

}  // namespace kernel
}  // namespace pqaccel
