// A row of four residues modulo 2^12.
#pragma once

#include "kernels/hls/row.hpp"
#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

constexpr unsigned kQuadFieldBits = 12;
constexpr unsigned kQuadBits = 4 * kQuadFieldBits;

using Quad = Row<kQuadFieldBits, 4>;

PQ_INLINE Quad add_quads(Quad a, Quad b) {
  Quad sum = Quad::zero();
  PQ_UNROLLED_ALWAYS for (unsigned lane = 0; lane < 4; ++lane) sum.put(lane, a[lane] + b[lane]);
  return sum;
}

PQ_INLINE Quad subtract_quads(Quad a, Quad b) {
  Quad rest = Quad::zero();
  PQ_UNROLLED_ALWAYS for (unsigned lane = 0; lane < 4; ++lane) rest.put(lane, a[lane] - b[lane]);
  return rest;
}

// The low `To` bits of each field.
template <unsigned To, unsigned From>
PQ_INLINE Row<To, 4> resized(Row<From, 4> fields) {
  auto cut = Row<To, 4>::zero();
  PQ_UNROLLED_ALWAYS for (unsigned lane = 0; lane < 4; ++lane) cut.put(lane, fields[lane]);
  return cut;
}

}  // namespace kernel
}  // namespace pqaccel
