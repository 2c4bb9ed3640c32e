#include "host/model/ntt_plan.hpp"

namespace pqaccel::model {
namespace {

void fill_twiddles(Twiddles& twiddles, uint32_t n, uint32_t q, uint32_t root) {
  uint64_t power = 1;
  for (uint32_t exponent = 0, reversed = 0; exponent < n; ++exponent) {
    const Factor factor = make_factor(power, q);
    twiddles.tree.value[reversed] = factor.value;
    twiddles.tree.quotient[reversed] = factor.quotient;
    power = power * root % q;
    uint32_t bit = n / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
  }
  for (uint32_t layer = 0; layer < 4; ++layer) {
    for (uint32_t butterfly = 0; butterfly < n / 2; ++butterfly) {
      const uint32_t entry = (n / 2 + butterfly) >> layer;
      twiddles.spread[layer].value[butterfly] = twiddles.tree.value[entry];
      twiddles.spread[layer].quotient[butterfly] = twiddles.tree.quotient[entry];
    }
  }
}

}  // namespace

Factor make_factor(uint64_t value, uint32_t q) {
  value %= q;
  return {static_cast<uint32_t>(value), static_cast<uint32_t>((value << 32) / q)};
}

uint32_t power_mod(uint32_t base, uint32_t exponent, uint32_t q) {
  uint64_t result = 1;
  for (uint64_t square = base % q; exponent != 0; exponent /= 2, square = square * square % q) {
    if (exponent & 1) result = result * square % q;
  }
  return static_cast<uint32_t>(result);
}

// For a prime, any quadratic non-residue gives a root, and the least one is small.
uint32_t find_ntt_root(uint32_t n, uint32_t q) {
  if (q > kMaxNttModulus || q % (2 * n) != 1) return 0;
  for (uint32_t base = 2; base < 128; ++base) {
    const uint32_t root = power_mod(base, (q - 1) / (2 * n), q);
    if (power_mod(root, n, q) == q - 1) return root;
  }
  return 0;
}

void make_ntt_plan(NttPlan& plan, uint32_t n, uint32_t q, uint32_t psi) {
  plan.n = n;
  plan.q = q;
  plan.q_inverse = q;  // right in 3 bits; each Newton step doubles that
  for (int step = 0; step < 4; ++step) plan.q_inverse *= 2 - q * plan.q_inverse;
  plan.n_inverse = power_mod((q + 1) / 2, __builtin_ctz(n), q);
  plan.one = make_factor(1, q);
  fill_twiddles(plan.forward, n, q, psi);
  fill_twiddles(plan.inverse, n, q, power_mod(psi, 2 * n - 1, q));
}

}  // namespace pqaccel::model
