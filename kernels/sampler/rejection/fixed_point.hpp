// The arithmetic that the rejection trials share. Qn is a number with n fraction bits.
#pragma once

#include "generated/rejection_constants.hpp"
#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

constexpr uint64_t kOneQ56 = uint64_t{1} << 56;
constexpr uint64_t kOneQ63 = uint64_t{1} << 63;

// The cycles allowed for a scaled_product and a sum after it. Other steps of 64 bits take one each.
constexpr unsigned kWideProductDepth = 6;

// t^2 / 2 in Q56, for t < 16 in Q57.
PQ_INLINE uint64_t half_square(uint64_t t) { return scaled_product<61, 61, 60>(t, t) << 1; }

PQ_INLINE uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }
PQ_INLINE uint64_t distance(uint64_t a, uint64_t b) { return a > b ? a - b : b - a; }

// Horner's rule for the sum of term(i) (-v)^i in Q56, v < 1: takes the partial sum that starts at
// term From to the one that starts at To. None exceeds its first term, so inner products are
// narrow.
template <typename Series, unsigned From, unsigned To>
struct Horner {
  static PQ_INLINE uint64_t steps(uint64_t sum, uint64_t v) {
    constexpr uint64_t kTerm = Series::term(From - 1);
    constexpr int kSumBits = bit_length(Series::term(From));
    return Horner<Series, From - 1, To>::steps(kTerm - scaled_product<kSumBits, 56, 56>(sum, v), v);
  }
};

template <typename Series, unsigned To>
struct Horner<Series, To, To> {
  static PQ_INLINE uint64_t steps(uint64_t sum, uint64_t /*v*/) { return sum; }
};

template <typename Series, unsigned First = 0>
PQ_INLINE uint64_t alternating_sum(uint64_t v) {
  constexpr uint64_t kLast = Series::term(Series::kTerms - 1);
  return Horner<Series, Series::kTerms - 1, First>::steps(kLast, v);
}

struct ExpSeries {
  static constexpr unsigned kTerms = sizeof constants::kExpSeries / sizeof(uint64_t);
  static constexpr uint64_t term(unsigned i) { return constants::kExpSeries[i]; }
};

// exp(-x) = mantissa / 2^halvings, with the mantissa in Q56.
struct Exponential {
  unsigned halvings;
  uint64_t mantissa;
};

// Leaves x mod ln 2, for x < 88 in Q56.
PQ_INLINE unsigned take_halvings(uint64_t& x) {
  unsigned halvings = 0;
  PQ_UNROLLED for (unsigned step = 0; step < 7; ++step) {
    const unsigned bit = 6 - step;
    const bool fits = x >= constants::kLn2 << bit;
    x = fits ? x - (constants::kLn2 << bit) : x;
    halvings |= unsigned{fits} << bit;
  }
  return halvings;
}

PQ_INLINE Exponential exp_minus(uint64_t x) {
  const unsigned halvings = take_halvings(x);
  return {halvings, alternating_sum<ExpSeries>(x)};
}

// scale * power in Q63, for scale <= 1 in Q63.
PQ_INLINE uint64_t chance(Exponential power, uint64_t scale) {
  const uint64_t scaled = scaled_product<57, 64, 58>(power.mantissa, scale) << 2;
  return power.halvings < 64 ? scaled >> power.halvings % 64 : 0;
}

// A width from 1 to 2^20, as mantissa * 2^exponent.
struct Width {
  unsigned exponent;
  uint64_t mantissa;  // Q52
  uint64_t inverse;   // of the mantissa, Q63

  // From the bits of an IEEE double, and the result of inverse_mantissa for them.
  static PQ_INLINE Width of(uint64_t bits, uint64_t inverse) {
    return {static_cast<unsigned>((bits >> 52) + 1) & 31, mantissa_of(bits), inverse};
  }
  static PQ_INLINE uint64_t mantissa_of(uint64_t bits) {
    return (bits & low_mask(52)) | uint64_t{1} << 52;
  }

  PQ_INLINE uint32_t whole() const { return static_cast<uint32_t>(mantissa >> (52 - exponent)); }
  PQ_INLINE uint64_t fraction() const { return mantissa << (4 + exponent) & low_mask(56); }
  PQ_INLINE uint32_t ceiling() const { return whole() + (fraction() != 0 ? 1 : 0); }

  // value / mantissa, with one fraction bit fewer than `value`.
  template <int Bits>
  PQ_INLINE uint64_t divide(uint64_t value) const {
    return scaled_product<Bits, 64, 64>(value, inverse);
  }
};

// By restoring division, a bit to a stage.
PQ_INLINE uint64_t inverse_mantissa(uint64_t width_bits) {
  const uint64_t divisor = Width::mantissa_of(width_bits);
  uint64_t rest = uint64_t{1} << 52;
  uint64_t quotient = 0;
  PQ_UNROLLED for (unsigned bit = 0; bit < 64; ++bit) {
    const bool fits = rest >= divisor;
    quotient = quotient << 1 | uint64_t{fits};
    rest = ((fits ? rest - divisor : rest) & low_mask(53)) << 1;
  }
  return quotient;
}

// A uniform integer below n < 2^24, and a uniform fraction in Q63, from 96 random bits. Every
// pair's chance is right to within 2^-96, so nothing need be rejected.
struct SplitUniform {
  uint32_t integer;
  uint64_t fraction;
};

PQ_INLINE SplitUniform split_uniform(uint64_t high64, uint32_t low32, uint32_t n) {
  const uint64_t middle =
      scaled_product<32, 24, 0>(high64 & low_mask(32), n) + scaled_product<32, 24, 32>(low32, n);
  const uint64_t top = scaled_product<32, 24, 0>(high64 >> 32, n) + (middle >> 32);
  return {static_cast<uint32_t>(top >> 32), (top << 32 | (middle & low_mask(32))) >> 1};
}

}  // namespace kernel
}  // namespace pqaccel
