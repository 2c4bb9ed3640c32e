#include "host/model/samplers/simd/fixed_point.hpp"

namespace pqaccel::model::PQACCEL_UNIT {
namespace {

// Replaces an odd uniform by -2 ln(uniform / 2^64) in Q56.
void minus_two_log(Ways& uniform) {
  Ways sum = {};
  for (unsigned shift = 32; shift > 0; shift /= 2) {
    PQACCEL_EACH_WAY(way) {
      const U64 small = sign_mask((uniform[way] >> (64 - shift)) - 1);
      uniform[way] = select(small, uniform[way] << shift, uniform[way]);
      sum[way] += small & (2 * constants::kLn2 * shift);
    }
  }
  constexpr uint64_t kOne = uint64_t{1} << 62;
  PQACCEL_EACH_WAY(way) uniform[way] >>= 2;
  unsigned shift = 0;
  for (const uint64_t log : constants::kLogFactors) {
    ++shift;
    PQACCEL_EACH_WAY(way) {
      const U64 growth = uniform[way] >> shift;
      const U64 below_one = sign_mask(uniform[way] - kOne + growth);
      uniform[way] += below_one & growth;
      sum[way] += below_one & log;
    }
  }
  PQACCEL_EACH_WAY(way) uniform[way] = sum[way] + ((kOne - uniform[way]) >> 5);
}

// In Q56, rounded down. The first pass makes the root of the integer, and the second 28 bits more.
void square_roots(Ways& value) {
  Ways twice_root = {};
  for (uint64_t bit = uint64_t{1} << 62; bit != 0; bit >>= 2) {
    PQACCEL_EACH_WAY(way) {
      const U64 step = twice_root[way] | bit;
      const U64 too_big = sign_mask(value[way] - step);
      value[way] -= ~too_big & step;
      twice_root[way] = twice_root[way] >> 1 | (~too_big & bit);
    }
  }
  Ways& root = twice_root;
  for (int bit = 0; bit < 28; ++bit) {
    PQACCEL_EACH_WAY(way) {
      const U64 too_big = sign_mask(value[way] - root[way] - 1);
      value[way] = (value[way] << 2) - (~too_big & (root[way] << 2 | 1));
      root[way] = (root[way] << 1 | 1) + too_big;
    }
  }
  PQACCEL_EACH_WAY(way) value[way] = root[way];
}

}  // namespace

void exp_chances(Ways& x, const U64* scales) {
  Ways halvings, mantissa;
  exp_minus(x, halvings, mantissa);
  PQACCEL_EACH_WAY(way) {
    const U64 scaled =
        scales == nullptr ? mantissa[way] << 7 : high_product(mantissa[way] << 6, scales[way]) << 2;
    x[way] = shifted_down(scaled, halvings[way]);
  }
}

void half_normals(const Ways& radius_bits, const Ways& angle_bits, Ways& normals) {
  Ways radius, squared_angle, cosine;
  PQACCEL_EACH_WAY(way) {
    radius[way] = radius_bits[way] | 1;
    const U64 angle = (angle_bits[way] >> 12 << 8) | 128;  // Q60
    squared_angle[way] = high_product(angle, angle) << 4;
    cosine[way] = splat64(0);
  }
  minus_two_log(radius);
  square_roots(radius);
  for (size_t i = sizeof constants::kCosSeries / sizeof(uint64_t); i-- > 0;) {
    PQACCEL_EACH_WAY(way) {
      cosine[way] = constants::kCosSeries[i] - high_product(cosine[way] << 4, squared_angle[way]);
    }
  }
  PQACCEL_EACH_WAY(way) normals[way] = high_product(radius[way] << 3, cosine[way] << 5);
}

}  // namespace pqaccel::model::PQACCEL_UNIT
