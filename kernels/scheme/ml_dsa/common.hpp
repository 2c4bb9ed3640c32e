// The arithmetic and the rows that ML-DSA's three operations share (docs/standards.md). Algorithm
// numbers are those of FIPS 204. Between stages a polynomial is kN / Lanes rows.
#pragma once

#include "kernels/arith/modulus.hpp"
#include "kernels/hls/row.hpp"
#include "kernels/io/row_packing.hpp"
#include "kernels/scheme/ml_dsa/set.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

constexpr unsigned kFieldBits = MlDsa65::kZBits;

template <unsigned Lanes>
using Residues = Row<kQBits, Lanes>;
template <unsigned Lanes>
using Fields = Row<kFieldBits, Lanes>;  // gamma1 - y, or gamma1 - z

// A field of a packed row, whose width is one of two.
template <int Narrow, int Wide>
PQ_INLINE uint32_t field_of(RowBits row, unsigned lane, unsigned bits) {
  const uint32_t narrow = Uint<Narrow>(row >> (Narrow * lane));
  const uint32_t wide = Uint<Wide>(row >> (Wide * lane));
  return bits == Narrow ? narrow : wide;
}

// The fields of a row, each cut to `bits`, which is Narrow or Wide.
template <unsigned Narrow, unsigned Wide, unsigned Lanes>
PQ_INLINE RowBits packed(Row<Wide, Lanes> row, unsigned bits) {
  auto narrow = Row<Narrow, Lanes>::zero();
  PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) narrow.put(lane, row[lane]);
  return bits == Narrow ? RowBits(narrow.packed) : RowBits(row.packed);
}

PQ_INLINE uint32_t response_field(const Set& set, RowBits row, unsigned lane) {
  return field_of<MlDsa44::kZBits, kFieldBits>(row, lane, set.z_bits);
}

// For rows of 64 bits at most, of which the packer takes one in every step.
PQ_INLINE void pack_row(RowPacker& packer, RowBits row, unsigned bits, Stream<Beat>& out) {
  Beat beat = 0;
  const bool whole = packer.step(row, bits, beat);
  write_if(whole, out, beat);
}

// Writes to the stream that `target` counts to, if there is one.
template <typename T>
PQ_INLINE void write_to(unsigned /*target*/, T /*value*/) {}
template <typename T, typename First, typename... Rest>
PQ_INLINE void write_to(unsigned target, T value, First& first, Rest&... rest) {
  write_if(target == 0, first, value);
  write_to(target - 1, value, rest...);
}

// Reads the streams whose bits are set in `chosen`. The other values are undefined.
template <unsigned Index = 0, typename Values>
PQ_INLINE void read_each(unsigned /*chosen*/, Values& /*values*/) {}
template <unsigned Index = 0, typename Values, typename First, typename... Rest>
PQ_INLINE void read_each(unsigned chosen, Values& values, First& first, Rest&... rest) {
  values[Index] = read_if((chosen >> Index & 1) != 0, first);
  read_each<Index + 1>(chosen, values, rest...);
}

// The next value of a counter that wraps at `end`.
PQ_INLINE uint32_t next_below(uint32_t value, uint32_t end) {
  return value + 1 == end ? 0 : value + 1;
}

PQ_INLINE uint32_t difference(uint32_t a, uint32_t b) {
  return lift(static_cast<int32_t>(a - b), kQ);
}

PQ_INLINE int32_t centred(uint32_t residue) {
  return static_cast<int32_t>(residue > kQ / 2 ? residue - kQ : residue);
}

// 1 if |value| >= bound, else 0.
PQ_INLINE unsigned reaches(int32_t value, uint32_t bound) {
  return ((bound - 1 - value) | (bound - 1 + value)) >> 31;
}

// 1 if |z| >= gamma1 - beta, given gamma1 - z.
PQ_INLINE unsigned is_too_long(const Set& set, uint32_t field) {
  return reaches(static_cast<int32_t>(field - set.gamma1), set.gamma1 - set.beta);
}

struct Parts {
  uint32_t high;
  int32_t low;
};

// Decompose (algorithm 36). 512 divides 2 * gamma2 and leaves under 10 bits, so the reciprocal is
// exact for every 15-bit dividend.
PQ_INLINE Parts decompose(const Set& set, uint32_t r) {
  const Uint<15> dividend = (r + set.gamma2 - 1) / 512;
  const Uint<6> quotient = (dividend * Uint<17>(set.reciprocal)) >> 25;
  const uint32_t high = quotient;
  const uint32_t multiple = quotient * Uint<19>(2 * set.gamma2);
  const bool wraps = high == set.high_parts;
  return {wraps ? 0 : high, static_cast<int32_t>(r - multiple - (wraps ? 1 : 0))};
}

// MakeHint (algorithm 39): whether a low part, once shifted, has left its high part.
PQ_INLINE bool make_hint(const Set& set, bool high_is_zero, int32_t shifted_low) {
  const auto gamma2 = static_cast<int32_t>(set.gamma2);
  return !all_of(shifted_low <= gamma2, shifted_low + (high_is_zero ? 1 : 0) > -gamma2);
}

// UseHint (algorithm 40).
PQ_INLINE uint32_t use_hint(const Set& set, bool hint, uint32_t r) {
  const Parts parts = decompose(set, r);
  const uint32_t step = parts.low > 0 ? 1 : set.high_parts - 1;
  return reduce_once(parts.high + (hint ? step : 0), set.high_parts);
}

template <unsigned Lanes>
using HighParts = Row<MlDsa44::kHighBits, Lanes>;

// w1Encode (algorithm 28).
template <unsigned Lanes>
PQ_INLINE void pack_high_parts(const Set& set, RowPacker& packer, HighParts<Lanes> row,
                               Stream<Beat>& out) {
  pack_row(packer, packed<MlDsa65::kHighBits>(row, set.high_bits), Lanes * set.high_bits, out);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
