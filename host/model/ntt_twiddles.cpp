#include "host/model/ntt_twiddles.hpp"

#include "host/model/ntt_plan.hpp"

namespace pqaccel::model {

layout::NttShared ntt_shared(uint32_t n, uint32_t q) {
  uint32_t non_residue = 2;
  while (power_mod(non_residue, q / 2, q) == 1) ++non_residue;
  const uint32_t psi = power_mod(non_residue, q / (2 * n), q);

  layout::NttShared shared{{n, q, 0, {}}, power_mod(2, 62, q), {}, {}, {}};
  const uint32_t copies = layout::kMaxDegree / n;
  for (uint32_t blocks = 1; blocks < n; blocks *= 2) {
    for (uint32_t block = 0; block < blocks; ++block) {
      uint32_t exponent = 0;
      for (uint32_t bit = 1; bit < n; bit *= 2)
        exponent = 2 * exponent + (blocks + block) / bit % 2;
      const uint64_t twiddle = power_mod(psi, exponent, q);
      const uint64_t inverse = power_mod(psi, 2 * n - exponent, q);
      for (uint32_t copy = 0; copy < copies; ++copy) {
        const uint32_t entry = (copies + copy) * blocks + block;
        shared.forward[entry] = (twiddle << 31) % q;
        shared.inverse[entry] = (inverse << 30) % q;
      }
    }
  }
  return shared;
}

}  // namespace pqaccel::model
