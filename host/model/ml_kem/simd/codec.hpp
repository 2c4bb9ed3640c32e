// ML-KEM's encodings (FIPS 203, section 4.2.1), a vector at a time and without division. Eight
// fields of d bits are d bytes, but move as 16: so a polynomial's bytes need kCodecSlack after
// them, which reading ignores and writing destroys.
#pragma once

#include "host/model/ml_kem/simd/ring.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {

constexpr size_t kCodecSlack = 16;

template <unsigned bits>
constexpr int16_t kFieldMask = (1 << bits) - 1;

struct OtherHalfOfGroup {
  static constexpr uint32_t of(size_t lane) { return lane ^ 2; }
};

struct LowerHalfThenUpper {
  static constexpr uint32_t of(size_t lane) { return lane + (lane & 2 ? kLanes32 : 0); }
};

// In each group, the lower 64 bits of one and the upper 64 of the other.
PQACCEL_INLINE U64 halves(U64 lower, U64 upper) {
  return U64(shuffled<LowerHalfThenUpper>(U32(lower), U32(upper)));
}

PQACCEL_INLINE U64 swap_halves(U64 a) { return U64(shuffled<OtherHalfOfGroup>(U32(a), U32(a))); }

// Vector `vector` of a polynomial, whose fields are below 2^bits.
template <unsigned bits>
PQACCEL_INLINE void write_fields(uint8_t* bytes, size_t vector, I16 fields) {
  const U64 pairs = U64(multiply_pairs(fields, I16(splat(1 | 1 << (16 + bits)))));
  const U64 fours = (pairs & 0xffffffff) | pairs >> 32 << 2 * bits;
  const U64 eights = halves(fours | swap_halves(fours) << 4 * bits, fours >> (64 - 4 * bits));
  store_groups(bytes + vector * kGroups * bits, bits, U16(eights));
}

// For each lane, its field's first and last bytes, and the factor that moves the field to their
// top.
struct alignas(64) FieldPlaces {
  uint16_t bytes[kLanes16], raise[kLanes16];
};

template <unsigned bits>
inline constexpr FieldPlaces kFieldPlaces = [] {
  FieldPlaces places{};
  for (size_t lane = 0; lane < kLanes16; ++lane) {
    const size_t start = lane % 8 * bits;
    places.bytes[lane] = start / 8 + 0x100 * ((start + bits - 1) / 8);
    places.raise[lane] = 1 << (16 - bits - start % 8);
  }
  return places;
}();

template <unsigned bits>
PQACCEL_INLINE I16 read_fields(const uint8_t* bytes, size_t vector) {
  const U16 groups = load_groups(bytes + vector * kGroups * bits, bits);
#if PQACCEL_VECTOR_BYTES > 16
  if constexpr (bits != 11) {  // which can straddle three bytes
    const U16 pairs = pick_bytes(groups, load<U16>(kFieldPlaces<bits>.bytes));
    return I16(pairs * load<U16>(kFieldPlaces<bits>.raise) >> (16 - bits));
  }
#endif
  const U64 eights = U64(groups);
  const U64 fours = halves(eights, swap_halves(eights) >> 4 * bits | eights << (64 - 4 * bits));
  const U32 pairs = U32((fours & 0xffffffff) | fours >> 2 * bits << 32);
  return I16((pairs & 0xffff) | pairs >> bits << 16) & kFieldMask<bits>;
}

// Any x. The estimate is under 1.06 below the exact quotient, so one correction rounds it.
template <unsigned bits>
PQACCEL_INLINE I16 compress(I16 x) {
  constexpr uint16_t kReciprocal = (1 << (16 + bits)) / kQ;
  const U16 residue = U16(reduce(x));
  const U16 estimate = multiply_high(residue, U16{} + kReciprocal);
  const I16 rest = I16((residue << bits) - estimate * kQ);
  return (I16(estimate) - ((int16_t{kQ / 2} - rest) >> 15)) & kFieldMask<bits>;
}

template <unsigned bits>
PQACCEL_INLINE I16 read_decompressed(const uint8_t* bytes, size_t vector) {
  const U16 fraction = U16(read_fields<bits>(bytes, vector)) << (16 - bits);
  return I16((multiply_high(fraction, U16{} + uint16_t{2 * kQ}) + 1) >> 1);
}

template <unsigned bits>
PQACCEL_INLINE void write_compressed(uint8_t* bytes, size_t vector, I16 x) {
  write_fields<bits>(bytes, vector, compress<bits>(x));
}

// The centred binomial distribution of algorithm 8, from 64 * eta bytes.
template <unsigned eta>
PQACCEL_INLINE I16 read_noise(const uint8_t* bytes, size_t vector) {
  constexpr int16_t kFirstBits = 1 | 1 << eta;
  const I16 fields = read_fields<2 * eta>(bytes, vector);
  I16 counts = (fields & kFirstBits) + (fields >> 1 & kFirstBits);
  if constexpr (eta == 3) counts += fields >> 2 & kFirstBits;
  return (counts & kFieldMask<eta>)-(counts >> eta);
}

// Calls body(width, vector) for every vector of a polynomial. `width` is `bits` as a constant, and
// that is `narrow` or one more.
template <unsigned narrow, typename Body>
PQACCEL_INLINE void for_each_vector(size_t bits, const Body& body) {
  if (bits == narrow) {
    for (size_t i = 0; i < kVectors; ++i) body(std::integral_constant<unsigned, narrow>{}, i);
  } else {
    for (size_t i = 0; i < kVectors; ++i) body(std::integral_constant<unsigned, narrow + 1>{}, i);
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
