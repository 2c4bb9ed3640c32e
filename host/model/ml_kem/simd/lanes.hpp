// The operations on 16-bit lanes that ML-KEM needs beyond vector.hpp.
//
//   multiply_high(a, b)         the top halves of the products, signed or unsigned
//   multiply_pairs(a, b)        a[2i] * b[2i] + a[2i + 1] * b[2i + 1]
//   keep_below(limit, from, to) copies those of 16 public 12-bit fields that are below the limit,
//                               and counts them; it reads 28 bytes and may write 16 values
#pragma once

#include "host/model/simd/groups.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

#if PQACCEL_VECTOR_BYTES > 16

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
