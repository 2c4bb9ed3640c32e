// The operations on 16-bit lanes that ML-KEM needs beyond vector.hpp. A group is 128 bits.
//
//   multiply_high(a, b)         the top halves of the products, signed or unsigned
//   multiply_pairs(a, b)        a[2i] * b[2i] + a[2i + 1] * b[2i + 1]
//   load_groups(from, step)     16 bytes from every `step`
//   store_groups(to, step, a)   the reverse, first group first
//   pick_bytes(a, index)        within each group; not in the portable unit
//   keep_below(limit, from, to) copies those of 16 public 12-bit fields that are below the limit,
//                               and counts them; it reads 28 bytes and may write 16 values
#pragma once

#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

constexpr size_t kGroups = kVectorBytes / 16;

// Lane i of the result is lane Source::of(i) of a and b, joined.
template <typename Source, size_t... lane>
PQACCEL_INLINE U32 shuffled(U32 a, U32 b, std::index_sequence<lane...> /*lanes*/) {
#if defined(__clang__)
  return __builtin_shufflevector(a, b, Source::of(lane)...);
#else
  return __builtin_shuffle(a, b, U32{Source::of(lane)...});
#endif
}

template <typename Source>
PQACCEL_INLINE U32 shuffled(U32 a, U32 b) {
  return shuffled<Source>(a, b, std::make_index_sequence<kLanes32>{});
}

#if PQACCEL_VECTOR_BYTES > 16

PQACCEL_INLINE __m256i load_two_groups(const uint8_t* from, size_t step) {
  return _mm256_set_m128i(load<__m128i>(from + step), load<__m128i>(from));
}

PQACCEL_INLINE __m256i load_twelve_bit_fields(const uint8_t* from) {
  const __m128i index = _mm_setr_epi8(0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11);
  const __m256i pairs =
      _mm256_shuffle_epi8(load_two_groups(from, 12), _mm256_set_m128i(index, index));
  return _mm256_blend_epi16(pairs & _mm256_set1_epi16(0xfff), _mm256_srli_epi16(pairs, 4), 0xaa);
}

#endif

#if PQACCEL_VECTOR_BYTES == 64

PQACCEL_INLINE I16 multiply_high(I16 a, I16 b) {
  return I16(_mm512_mulhi_epi16(__m512i(a), __m512i(b)));
}
PQACCEL_INLINE U16 multiply_high(U16 a, U16 b) {
  return U16(_mm512_mulhi_epu16(__m512i(a), __m512i(b)));
}
PQACCEL_INLINE U32 multiply_pairs(I16 a, I16 b) {
  return U32(_mm512_madd_epi16(__m512i(a), __m512i(b)));
}
PQACCEL_INLINE U16 pick_bytes(U16 a, U16 index) {
  return U16(_mm512_shuffle_epi8(__m512i(a), __m512i(index)));
}
PQACCEL_INLINE U16 load_groups(const uint8_t* from, size_t step) {
  const __m512i lower = _mm512_castsi256_si512(load_two_groups(from, step));
  return U16(_mm512_maskz_inserti64x4(0xff, lower, load_two_groups(from + 2 * step, step), 1));
}
PQACCEL_INLINE void store_groups(uint8_t* to, size_t step, U16 a) {
  store(to, _mm512_maskz_extracti32x4_epi32(0xf, __m512i(a), 0));
  store(to + step, _mm512_maskz_extracti32x4_epi32(0xf, __m512i(a), 1));
  store(to + 2 * step, _mm512_maskz_extracti32x4_epi32(0xf, __m512i(a), 2));
  store(to + 3 * step, _mm512_maskz_extracti32x4_epi32(0xf, __m512i(a), 3));
}
PQACCEL_INLINE size_t keep_below(int16_t limit, const uint8_t* from, int16_t* to) {
  const __m256i fields = load_twelve_bit_fields(from);
  const __mmask16 kept = _mm256_cmplt_epi16_mask(fields, _mm256_set1_epi16(limit));
  const __m512i wide = _mm512_maskz_cvtepu16_epi32(0xffff, fields);
  store(to, _mm512_maskz_cvtepi32_epi16(0xffff, _mm512_mask_compress_epi32(wide, kept, wide)));
  return __builtin_popcount(kept);
}

#elif PQACCEL_VECTOR_BYTES == 32

PQACCEL_INLINE I16 multiply_high(I16 a, I16 b) {
  return I16(_mm256_mulhi_epi16(__m256i(a), __m256i(b)));
}
PQACCEL_INLINE U16 multiply_high(U16 a, U16 b) {
  return U16(_mm256_mulhi_epu16(__m256i(a), __m256i(b)));
}
PQACCEL_INLINE U32 multiply_pairs(I16 a, I16 b) {
  return U32(_mm256_madd_epi16(__m256i(a), __m256i(b)));
}
PQACCEL_INLINE U16 pick_bytes(U16 a, U16 index) {
  return U16(_mm256_shuffle_epi8(__m256i(a), __m256i(index)));
}
PQACCEL_INLINE U16 load_groups(const uint8_t* from, size_t step) {
  return U16(load_two_groups(from, step));
}
PQACCEL_INLINE void store_groups(uint8_t* to, size_t step, U16 a) {
  store(to, _mm256_castsi256_si128(__m256i(a)));
  store(to + step, _mm256_extracti128_si256(__m256i(a), 1));
}

// For each set of a group's lanes, the byte indices that move them to its front.
struct Compactions {
  alignas(16) uint16_t index[256][8];
};

inline constexpr Compactions kCompactions = [] {
  Compactions table{};
  for (unsigned set = 0; set < 256; ++set) {
    for (unsigned lane = 0, kept = 0; lane < 8; ++lane) {
      if (set >> lane & 1) table.index[set][kept++] = 0x0100 + 0x0202 * lane;
    }
  }
  return table;
}();

PQACCEL_INLINE size_t keep_below(int16_t limit, const uint8_t* from, int16_t* to) {
  const __m256i fields = load_twelve_bit_fields(from);
  const __m256i below = _mm256_cmpgt_epi16(_mm256_set1_epi16(limit), fields);
  const unsigned kept = _mm256_movemask_epi8(_mm256_packs_epi16(below, __m256i{}));
  const unsigned lower = kept & 0xff, upper = kept >> 16;
  const __m256i index = _mm256_set_m128i(load<__m128i>(kCompactions.index[upper]),
                                         load<__m128i>(kCompactions.index[lower]));
  store_groups(reinterpret_cast<uint8_t*>(to), 2 * __builtin_popcount(lower),
               pick_bytes(U16(fields), U16(index)));
  return __builtin_popcount(kept);
}

#else

#if defined(__SSE2__)
PQACCEL_INLINE I16 multiply_high(I16 a, I16 b) {
  return I16(_mm_mulhi_epi16(__m128i(a), __m128i(b)));
}
PQACCEL_INLINE U16 multiply_high(U16 a, U16 b) {
  return U16(_mm_mulhi_epu16(__m128i(a), __m128i(b)));
}
PQACCEL_INLINE U32 multiply_pairs(I16 a, I16 b) {
  return U32(_mm_madd_epi16(__m128i(a), __m128i(b)));
}
#else
template <typename Vector>
PQACCEL_INLINE Vector multiply_high(Vector a, Vector b) {
  for (size_t i = 0; i < kLanes16; ++i) a[i] = int64_t{a[i]} * b[i] >> 16;
  return a;
}
PQACCEL_INLINE U32 multiply_pairs(I16 a, I16 b) {
  U32 sums{};
  for (size_t i = 0; i < kLanes16; ++i) sums[i / 2] += a[i] * b[i];
  return sums;
}
#endif

PQACCEL_INLINE U16 load_groups(const uint8_t* from, size_t /*step*/) { return load<U16>(from); }
PQACCEL_INLINE void store_groups(uint8_t* to, size_t /*step*/, U16 a) { store(to, a); }
PQACCEL_INLINE size_t keep_below(int16_t limit, const uint8_t* from, int16_t* to) {
  size_t kept = 0;
  PQACCEL_UNROLL
  for (size_t i = 0; i < 16; ++i) {
    const int16_t field = load<uint16_t>(from + 3 * i / 2) >> (4 * (i % 2)) & 0xfff;
    to[kept] = field;
    kept += field < limit;
  }
  return kept;
}

#endif

}  // namespace pqaccel::model::PQACCEL_UNIT
