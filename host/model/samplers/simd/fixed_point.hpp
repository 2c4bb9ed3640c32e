// 64-bit fixed-point arithmetic in vector lanes, for the rejection samplers. Qn is a number with n
// fraction bits.
#pragma once

#include "generated/rejection_constants.hpp"
#include "host/model/simd/constant_time.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// Vectors that go through a long chain of operations together, to hide its latency.
constexpr size_t kWays = kVectorBytes == 32 ? 8 : 4;
using Ways = U64[kWays];
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a variable
#define PQACCEL_EACH_WAY(way) PQACCEL_UNROLL for (size_t way = 0; way < kWays; ++way)

constexpr uint64_t kTopBit = uint64_t{1} << 63;
constexpr uint64_t kFractionMask = (uint64_t{1} << 56) - 1;

PQACCEL_INLINE U64 splat64(uint64_t value) { return U64{} + value; }

// Of the low 32 bits of each.
PQACCEL_INLINE U64 short_product(U64 a, U64 b) { return multiply_even(U32(a), U32(b)); }

// For short_product, which ignores what this leaves in the top half. A shuffle, unlike a shift,
// does not compete with the products for their execution ports.
PQACCEL_INLINE U64 top_half(U64 a) { return U64(odd_lanes(U32(a))); }

// a * b mod 2^64, for a < 2^32.
PQACCEL_INLINE U64 low_product(U64 a, U64 b) {
  return short_product(a, b) + (short_product(a, top_half(b)) << 32);
}

// a * b / 2^64, for a < 2^32.
PQACCEL_INLINE U64 short_high_product(U64 a, U64 b) {
  return (short_product(a, top_half(b)) + (short_product(a, b) >> 32)) >> 32;
}

// a * b / 2^64, for a + b < 2^64, which leaves the middle terms no carry.
PQACCEL_INLINE U64 high_product(U64 a, U64 b) {
  const U64 a_top = top_half(a), b_top = top_half(b);
  const U64 middle =
      short_product(a, b_top) + short_product(a_top, b) + (short_product(a, b) >> 32);
  return short_product(a_top, b_top) + (middle >> 32);
}

PQACCEL_INLINE U64 sign_mask(U64 a) { return U64(I64(a) >> 63); }
PQACCEL_INLINE U64 negate_where(U64 mask, U64 a) { return (a ^ mask) - mask; }
PQACCEL_INLINE U64 negate_unless(U64 mask, U64 a) { return mask - (a ^ mask); }
PQACCEL_INLINE U64 absolute(U64 a) { return negate_where(sign_mask(a), a); }
PQACCEL_INLINE U64 at_least_zero(U64 a) { return a & ~sign_mask(a); }

// shifted_down(a, count) is a >> count, or zero for a count from 64 up.
// count_if_less(n, a, b) is n + 1 where a < b as signed numbers, else n.
#if PQACCEL_VECTOR_BYTES == 64
PQACCEL_INLINE U64 shifted_down(U64 a, U64 count) {
  return U64(_mm512_maskz_srlv_epi64(0xff, __m512i(a), __m512i(count)));
}
PQACCEL_INLINE U64 count_if_less(U64 n, U64 a, U64 b) { return I64(a) < I64(b) ? n + 1 : n; }
#elif PQACCEL_VECTOR_BYTES == 32
PQACCEL_INLINE U64 shifted_down(U64 a, U64 count) {
  return U64(_mm256_srlv_epi64(__m256i(a), __m256i(count)));
}
PQACCEL_INLINE U64 count_if_less(U64 n, U64 a, U64 b) { return n - U64(I64(a) < I64(b)); }
#else
PQACCEL_INLINE U64 shifted_down(U64 a, U64 count) {
  return (a & sign_mask(count - 64)) >> (count & 63);
}
PQACCEL_INLINE U64 count_if_less(U64 n, U64 a, U64 b) {
  return count_if_above(n, b ^ kTopBit, a ^ kTopBit);
}
#endif

// t^2 / 2 in Q56, for t < 16 in Q57.
PQACCEL_INLINE U64 half_square(U64 t) { return high_product(t << 2, t << 2) << 1; }

// The sum of terms[i] (-v)^i in Q56. v is in Q64, and below 1 - 2^-8.
template <size_t count>
PQACCEL_INLINE void alternating_series(const uint64_t (&terms)[count], const Ways& v, Ways& sum) {
  PQACCEL_EACH_WAY(way) sum[way] = splat64(terms[count - 1]);
  size_t i = count - 1;
  for (; terms[i] >> 32 == 0; --i) {
    PQACCEL_EACH_WAY(way) sum[way] = terms[i - 1] - short_high_product(sum[way], v[way]);
  }
  for (; i > 0; --i) {
    PQACCEL_EACH_WAY(way) sum[way] = terms[i - 1] - high_product(sum[way], v[way]);
  }
}

// exp(-x) = mantissa / 2^halvings; x < 88 and the mantissa are in Q56.
PQACCEL_INLINE void exp_minus(const Ways& x, Ways& halvings, Ways& mantissa) {
  constexpr uint64_t kLn2 = constants::kLn2;
  constexpr uint64_t kLog2E = (uint64_t{1} << 55) / ((kLn2 >> 32) + 1);  // Q31, from below
  Ways rest;
  PQACCEL_EACH_WAY(way) {
    const U64 one_more = (short_product(x[way] >> 32, splat64(kLog2E)) >> 55) + 1;
    const U64 over = x[way] - low_product(one_more, splat64(kLn2));
    halvings[way] = one_more + sign_mask(over);
    rest[way] = (over + (sign_mask(over) & kLn2)) << 8;
  }
  alternating_series(constants::kExpSeries, rest, mantissa);
}

// Replaces x by scale * exp(-x) in Q63. The scales are in Q63 and at most 1; null stands for 1.
void exp_chances(Ways& x, const U64* scales);

// Widths from 1 to 2^20, taken from the bits of doubles: mantissa * 2^exponent.
PQACCEL_INLINE U64 exponent_of(U64 width) { return (width >> 52) - 1023; }
PQACCEL_INLINE U64 mantissa_q63(U64 width) { return width << 11 | kTopBit; }

// 1 / mantissa in Q63, rounded down: Newton's method gives 27 bits, from below, and long division
// by that estimate gives the rest in three digits.
PQACCEL_INLINE U64 inverse_mantissa(U64 width) {
  const U64 divisor = mantissa_q63(width) >> 11;
  const U64 top = (divisor >> 22) + 1;
  U64 estimate = 3129107223 - top;  // the best line, 1.4571 - top / 2, in Q31
  for (int step = 0; step < 3; ++step) {
    const U64 factor = ((uint64_t{1} << 62) - short_product(top, estimate)) >> 30;
    estimate = short_product(estimate, factor) >> 31;
  }
  U64 quotient{}, rest = splat64(uint64_t{1} << 52);
  for (int step = 0; step < 3; ++step) {
    const U64 digit = short_product(rest >> 22, estimate) >> 40;
    quotient = (quotient << 21) + digit;
    rest = (rest << 21) - low_product(digit, divisor);
  }
  return quotient + 1 + sign_mask(rest - divisor);
}

// |N(0, 1)| in Q56, by Box-Muller.
void half_normals(const Ways& radius_bits, const Ways& angle_bits, Ways& normals);

}  // namespace pqaccel::model::PQACCEL_UNIT
