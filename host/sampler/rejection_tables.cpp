#include "host/sampler/rejection_tables.hpp"

#include <mpfr.h>

#include <algorithm>
#include <cmath>

#include "host/model/samplers/rejection_samplers.hpp"

namespace pqaccel {
namespace {

constexpr mpfr_prec_t kRejectionTableBits = 192;
constexpr uint64_t kCurveTop = uint64_t{1} << 63;

// The columns from 0 to 9.42 sigma, beyond which the curve is below 2^-64.
uint64_t widest_rectangle(double sigma) {
  MPFR_DECL_INIT(reach, kRejectionTableBits);
  mpfr_set_d(reach, sigma, MPFR_RNDN);
  mpfr_mul_ui(reach, reach, 942, MPFR_RNDN);
  return mpfr_get_ui(reach, MPFR_RNDZ) / 100 + 1;
}

// The columns in which the curve is at least `level`, in Q63.
uint64_t columns_above(double sigma, uint64_t level) {
  MPFR_DECL_INIT(reach, kRejectionTableBits);
  mpfr_set_ui_2exp(reach, level, -63, MPFR_RNDN);
  mpfr_log(reach, reach, MPFR_RNDN);
  mpfr_mul_si(reach, reach, -2, MPFR_RNDN);
  mpfr_sqrt(reach, reach, MPFR_RNDN);
  mpfr_mul_d(reach, reach, sigma, MPFR_RNDN);
  return mpfr_get_ui(reach, MPFR_RNDZ) + 1;
}

// Whether rectangles of this area, in Q24, reach the top.
bool stack_rectangles(double sigma, uint64_t area, layout::ZigguratTable& table) {
  const uint64_t widest = widest_rectangle(sigma);
  model::Chance floor = 0;
  for (size_t i = 0; i < layout::kZigguratRectangles; ++i) {
    const auto level = static_cast<uint64_t>(std::min<model::Chance>(floor, kCurveTop));
    table.columns[i] = i == 0 ? widest : std::min(widest, columns_above(sigma, level));
    const model::Chance height = (model::Chance{area} << 39) / table.columns[i];
    table.floors[i] = static_cast<uint64_t>(floor);
    table.heights[i] = static_cast<uint64_t>(height);
    floor += height;
  }
  return floor >= kCurveTop;
}

}  // namespace

layout::BernoulliTable bernoulli_table(uint32_t k, int32_t center) {
  layout::BernoulliTable table{k, static_cast<uint32_t>((uint64_t{1} << 32) % k), center, {}, {}};
  MPFR_DECL_INIT(coin, kRejectionTableBits);
  for (unsigned row = 0; row < layout::kBernoulliRows; ++row) {
    for (long digit = 0; digit < 16; ++digit) {
      mpfr_set_si(coin, -(digit << 4 * row), MPFR_RNDN);
      mpfr_div_ui(coin, coin, k * k, MPFR_RNDN);
      mpfr_add_ui(coin, coin, 63, MPFR_RNDN);
      mpfr_exp2(coin, coin, MPFR_RNDN);
      table.coins[row][digit] = mpfr_get_ui(coin, MPFR_RNDN);
    }
  }
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);  // or it leaks when the caller's thread ends
  return table;
}

layout::ZigguratTable ziggurat_table(double sigma, int32_t center) {
  layout::ZigguratTable table{};
  table.width = model::width_bits(sigma);
  table.inverse = model::inverse_of_width(sigma);
  table.center = center;
  uint64_t too_small = 0, enough = static_cast<uint64_t>(std::ceil(sigma)) << 24;
  while (enough - too_small > 1) {
    const uint64_t area = (too_small + enough) / 2;
    (stack_rectangles(sigma, area, table) ? enough : too_small) = area;
  }
  stack_rectangles(sigma, enough, table);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return table;
}

}  // namespace pqaccel
