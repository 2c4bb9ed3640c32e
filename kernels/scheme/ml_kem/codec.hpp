// ML-KEM's encodings (FIPS 203, section 4.2.1), between rows and a RAM of beats, a row a cycle.
#pragma once

#include "kernels/io/bit_packing.hpp"
#include "kernels/scheme/ml_kem/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// With 12 bits, a residue is its own code.
template <unsigned Bits>
PQ_INLINE uint32_t compress(uint32_t residue) {
  // The reciprocal is under 1 too high, and the dividend times q is below 2^kShift, so it is exact.
  constexpr unsigned kShift = Bits + 2 * kQBits;
  constexpr uint32_t kReciprocal = (uint64_t{1} << kShift) / kQ + 1;
  const Uint<Bits + kQBits> dividend = (residue << Bits) + kQ / 2;
  const uint32_t rounded = Uint<Bits>((dividend * Uint<Bits + kQBits + 1>(kReciprocal)) >> kShift);
  return Bits == kQBits ? residue : rounded;
}

template <unsigned Bits>
PQ_INLINE uint32_t decompress(uint32_t code) {
  return Bits == kQBits ? reduce_once(code, kQ) : (code * kQ + (1U << (Bits - 1))) >> Bits;
}

template <unsigned Bits>
PQ_INLINE uint64_t encode_row(Beat row) {
  uint64_t codes = 0;
  PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
    codes |= uint64_t{compress<Bits>(residue_at(row, lane))} << (Bits * lane);
  }
  return codes;
}

PQ_INLINE Beat add_rows(Beat a, Beat b) {
  Beat sum = 0;
  PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
    sum |= in_lane(reduce_once(residue_at(a, lane) + residue_at(b, lane), kQ), lane);
  }
  return sum;
}

// Encodes the sums of two streams' rows.
template <unsigned Bits, typename Beats>
PQ_INLINE void encode_sums(Stream<Beat>& a, Stream<Beat>& b, unsigned polynomials, Beats& beats,
                           unsigned first) {
  BitPacker<kRowWidth * Bits> packer;
  PQ_LOOP(encode_sums)
  for (unsigned i = 0; i < polynomials * kRows; ++i) {
    PQ_PIPELINE_OF(1, 10);
    const Beat row = a.read();
    packer.write(beats, first, encode_row<Bits>(add_rows(row, b.read())));
  }
}

// Returns whether every code is below q, which for 12 bits is the modulus check.
template <unsigned Bits, typename Beats>
PQ_INLINE bool decode(const Beats& beats, unsigned first, unsigned polynomials,
                      Stream<Beat>& rows) {
  BitUnpacker<kRowWidth * Bits> unpacker;
  bool reduced = true;
  PQ_LOOP(decode)
  for (unsigned i = 0; i < polynomials * kRows; ++i) {
    PQ_PIPELINE;
    const uint64_t codes = unpacker.read(beats, first);
    Beat row = 0;
    PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
      const uint32_t code = codes >> (Bits * lane) & low_mask(Bits);
      reduced = all_of(reduced, code < kQ);
      row |= in_lane(decompress<Bits>(code), lane);
    }
    rows.write(row);
  }
  return reduced;
}

// Reads ek, sends on the matrix's seed and the rows of t, and hashes it. Returns the modulus check.
template <typename Hash>
PQ_INLINE bool read_public_key(Stream<Beat>& in, const Mode& mode, Hash& hash, Stream<Beat>& seeds,
                               Stream<Beat>& t_rows, Seed& digest) {
  hash.load(in, 0, mode.ek_bytes() / 8);
  hash.send(seeds, mode.vector_bytes() / 8, kSeedBeats);
  const bool reduced = decode<kQBits>(hash, 0, mode.rank, t_rows);
  hash_h(hash, mode.ek_bytes());
  hash.take(0, digest);
  return reduced;
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
