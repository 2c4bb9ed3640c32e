// ML-KEM's compression (FIPS 203, section 4.2.1), to a number of bits that is chosen at run time.
#pragma once

#include "kernels/io/row_packing.hpp"
#include "kernels/scheme/ml_kem/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

constexpr unsigned kMaxCodeBits = 11;

// bits <= kMaxCodeBits.
PQ_INLINE uint32_t compress(uint32_t residue, unsigned bits) {
  // The reciprocal is under 1 too high, and the residue times q is below 2^kShift, so `fraction` is
  // exactly the first 12 bits of residue / q.
  constexpr unsigned kShift = 2 * kQBits;
  constexpr uint32_t kReciprocal = (uint64_t{1} << (kQBits + kShift)) / kQ + 1;
  const uint32_t fraction =
      Uint<kQBits>((Uint<kQBits>(residue) * Uint<kShift + 1>(kReciprocal)) >> kShift);
  return ((fraction >> (kMaxCodeBits - bits)) + 1) / 2 & ((1U << bits) - 1);
}

// Bits of `code` from `bits` up are ignored.
PQ_INLINE uint32_t decompress(uint32_t code, unsigned bits) {
  const uint32_t scaled = Uint<kMaxCodeBits>(code << (kMaxCodeBits - bits)) * Uint<kQBits>(kQ);
  return (scaled + (1U << (kMaxCodeBits - 1))) >> kMaxCodeBits;
}

// Adds the lowest bit of `message`, decompressed.
PQ_INLINE uint32_t add_message_bit(uint32_t residue, Beat message) {
  return reduce_once(residue + ((message & 1) != 0 ? (kQ + 1) / 2 : 0), kQ);
}

template <typename R>
PQ_INLINE R add_rows(R a, R b) {
  R sum = R::zero();
  PQ_UNROLLED for (unsigned i = 0; i < R::kLanes; ++i) sum.put(i, reduce_once(a[i] + b[i], kQ));
  return sum;
}

template <typename R>
PQ_INLINE R row_if(bool kept, R row) {
  return {typename R::Packed(Beat(row.packed) & -Beat{kept})};
}

// Sends a row of `bits` bits on its way into beats; bits <= 64.
PQ_INLINE void pack_row(RowPacker& packer, Beat row, unsigned bits, Stream<Beat>& out) {
  Beat beat = 0;
  const bool whole = packer.step(RowBits(row), bits, beat);
  write_if(whole, out, beat);
}

// The rows of a key's vector. Their values have 12 bits, and may be q or more.
PQ_INLINE void unpack_rows(Stream<Beat>& beats, Stream<Residues>& out, uint32_t rows) {
  BitUnpacker<kRowWidth * kQBits> unpacker;
  PQ_LOOP(unpack_rows)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE;
    out.write(Residues{Residues::Packed(unpacker.read(beats))});
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
