// The magnitude of a continuous standard normal, by Box-Muller on a quarter of the circle.
#pragma once

#include "kernels/sampler/rejection/fixed_point.hpp"

namespace pqaccel {
namespace kernel {

// -2 ln(uniform / 2^64) in Q56, for `uniform` made odd. Doublings and factors 1 + 2^-i bring it to
// within 2^-28 of 1, where the logarithm is linear.
PQ_INLINE uint64_t squared_radius(uint64_t uniform) {
  uniform |= 1;
  uint64_t sum = 0;
  PQ_UNROLLED for (unsigned step = 0; step < 6; ++step) {
    const unsigned shift = 32U >> step;
    const bool has_room = uniform >> (64 - shift) == 0;
    uniform = has_room ? uniform << shift : uniform;
    sum += has_room ? 2 * constants::kLn2 * shift : 0;
  }
  constexpr uint64_t kOne = uint64_t{1} << 62;
  uint64_t product = uniform >> 2;
  PQ_UNROLLED for (unsigned i = 0; i < sizeof constants::kLogFactors / sizeof(uint64_t); ++i) {
    const uint64_t grown = product + (product >> (i + 1));
    const bool fits = grown < kOne;
    product = fits ? grown : product;
    sum += fits ? constants::kLogFactors[i] : 0;
  }
  return sum + ((kOne - product) >> 5);
}

// In Q56, rounded down.
PQ_INLINE uint64_t square_root(uint64_t square) {
  uint64_t root = 0;
  uint64_t rest = 0;
  PQ_UNROLLED for (unsigned bit = 0; bit < 60; ++bit) {
    rest = (rest << 2 | square >> 62) & low_mask(bit + 3);
    square <<= 2;
    const uint64_t step = root << 2 | 1;
    const bool fits = rest >= step;
    rest = fits ? rest - step : rest;
    root = root << 1 | uint64_t{fits};
  }
  return root;
}

struct CosSeries {
  static constexpr unsigned kTerms = sizeof constants::kCosSeries / sizeof(uint64_t);
  static constexpr uint64_t term(unsigned i) { return constants::kCosSeries[i]; }
};

// As a share of a right angle, in Q56. It stays 2^-53 short of one, so that rounding cannot make
// its cosine negative.
PQ_INLINE uint64_t squared_angle(uint64_t bits) {
  const uint64_t angle = bits >> 12 << 4 | 8;
  return scaled_product<56, 56, 56>(angle, angle);
}

PQ_INLINE uint64_t project(uint64_t radius, uint64_t cosine) {
  return scaled_product<60, 57, 56>(radius, cosine);
}

// The doublings, two cycles for each factor, one for each bit of the root, and the projection.
constexpr unsigned kHalfNormalDepth =
    6 + 2 * (sizeof constants::kLogFactors / sizeof(uint64_t)) + 60 + kWideProductDepth;

// In Q56; below 9.42.
PQ_INLINE uint64_t half_normal(uint64_t radius_bits, uint64_t angle_bits) {
  return project(square_root(squared_radius(radius_bits)),
                 alternating_sum<CosSeries>(squared_angle(angle_bits)));
}

}  // namespace kernel
}  // namespace pqaccel
