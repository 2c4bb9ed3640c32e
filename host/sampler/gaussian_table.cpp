#include "host/sampler/gaussian_table.hpp"

#include <mpfr.h>

#include "host/base/text.hpp"

namespace pqaccel {
namespace {

class TableReal {
 public:
  TableReal() { mpfr_init2(value_, 384); }
  TableReal(const TableReal&) = delete;
  TableReal& operator=(const TableReal&) = delete;
  ~TableReal() { mpfr_clear(value_); }

  mpfr_ptr operator*() { return value_; }

 private:
  mpfr_t value_;
};

// The widest whose table has at most kMaxTableRows rows at 128 bits.
constexpr double kWidestBase = 19.5;

// x + k y is within a relative 2 eps of the Gaussian of variance v, where eps is about
// 2 exp(-2 pi^2 v / (1 + k^2)^2). This is the greatest k with eps below 2^-bits.
unsigned widest_step(mpfr_ptr variance, unsigned bits) {
  const double least_width = bits == 64 ? 1.515625 : 2.140625;
  const auto smooth = [&](unsigned k) {
    const double sigma = least_width * (1 + k * k);  // exact, as is its square
    return mpfr_cmp_d(variance, sigma * sigma) >= 0;
  };
  unsigned k = 1;
  while (smooth(k + 1)) ++k;
  return k;
}

// Takes the integer part off a value below 2^32.
uint32_t take_integer(mpfr_ptr value) {
  const auto integer = static_cast<uint32_t>(mpfr_get_ui(value, MPFR_RNDZ));
  mpfr_frac(value, value, MPFR_RNDN);
  return integer;
}

model::HalfTable half_table(mpfr_ptr variance, unsigned bits) {
  // Beyond 24 sigma the mass is below 2^-400.
  TableReal reach;
  mpfr_sqrt(*reach, variance, MPFR_RNDN);
  std::vector<TableReal> mass(static_cast<size_t>(24 * mpfr_get_d(*reach, MPFR_RNDN)) + 2);
  TableReal half_total;
  mpfr_set_d(*half_total, 0.5, MPFR_RNDN);
  for (size_t x = 1; x < mass.size(); ++x) {
    mpfr_d_div(*mass[x], -0.5 * static_cast<double>(x * x), variance, MPFR_RNDN);
    mpfr_exp(*mass[x], *mass[x], MPFR_RNDN);
    mpfr_add(*half_total, *half_total, *mass[x], MPFR_RNDN);
  }
  model::HalfTable table{0};
  for (size_t x = 1; x < mass.size(); ++x) {
    mpfr_div(*mass[x], *mass[x], *half_total, MPFR_RNDN);
    model::Chance chance = 0;
    for (unsigned done = 32; done <= bits; done += 32) {
      mpfr_mul_2ui(*mass[x], *mass[x], 32, MPFR_RNDN);
      chance |= model::Chance{take_integer(*mass[x])} << (128 - done);
    }
    if (chance == 0) break;
    table.push_back(chance);
    table[0] -= chance;
  }
  return table;
}

}  // namespace

model::Convolution gaussian_table(double sigma, unsigned bits) {
  TableReal variance;
  mpfr_set_str(*variance, shortest(sigma).c_str(), 10, MPFR_RNDN);
  mpfr_sqr(*variance, *variance, MPFR_RNDN);
  std::vector<uint32_t> weights{1};
  while (mpfr_cmp_d(*variance, kWidestBase * kWidestBase) > 0) {
    const unsigned k = widest_step(*variance, bits);
    mpfr_div_ui(*variance, *variance, 1 + k * k, MPFR_RNDN);
    std::vector<uint32_t> split;
    for (const uint32_t weight : weights) split.insert(split.end(), {weight, weight * k});
    weights = split;
  }
  model::Convolution table{bits, weights, half_table(*variance, bits)};
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);  // or it leaks when the caller's thread ends
  return table;
}

}  // namespace pqaccel
