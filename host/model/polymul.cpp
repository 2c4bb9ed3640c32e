#include "host/model/polymul.hpp"

#include <algorithm>
#include <memory>

#include "host/model/cpu.hpp"
#include "host/model/polymul_routines.hpp"
#include "host/model/record_function.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model {
namespace {

// Each is 1 mod 2048 and above 2^29, so an operand is below 4p. Their product exceeds 2n * q^2.
constexpr uint32_t kCrtPrimes[3] = {998244353, 1004535809, 1012924417};

void check(const layout::PolymulShared& shared) {
  const uint32_t n = shared.n;
  if (n < layout::kMinDegree || n > layout::kMaxDegree || (n & (n - 1)) != 0) {
    throw InputError("a product's degree must be a power of two from 16 to 1024");
  }
  if (shared.q < 2 || shared.q > layout::kMaxModulus) {
    throw InputError("a product's modulus must be from 2 to 2^31 - 1");
  }
}

std::shared_ptr<CrtPlan> make_crt_plan(uint32_t n, uint32_t q) {
  auto plan = std::make_shared<CrtPlan>();
  plan->q = q;
  uint64_t weight = 1;
  for (size_t i = 0; i < 3; ++i) {
    const uint32_t p = kCrtPrimes[i];
    make_ntt_plan(plan->primes[i], n, p, find_ntt_root(n, p));
    plan->offset[i] = static_cast<uint32_t>(uint64_t{q} * q % p * n % p);
    for (size_t j = 0; j < i; ++j) {
      plan->inverse[i][j] = make_factor(power_mod(kCrtPrimes[j], p - 2, p), p);
    }
    plan->weight[i] = make_factor(weight, q);
    weight = weight * p % q;
  }
  return plan;
}

}  // namespace

RecordFunction dense_product(const layout::PolymulShared& shared) {
  check(shared);
  // A transform needs two vectors of coefficients.
  const VectorUnit widest = shared.n < 32 ? VectorUnit::kAvx2 : VectorUnit::kAvx512;
  const auto& unit = routines<PolymulRoutines>(std::min(active_vector_unit(), widest));
  const uint32_t psi = find_ntt_root(shared.n, shared.q);
  if (psi == 0) return record_function(unit.by_crt, make_crt_plan(shared.n, shared.q));
  auto plan = std::make_shared<NttPlan>();
  make_ntt_plan(*plan, shared.n, shared.q, psi);
  return record_function(unit.by_ntt, plan);
}

RecordFunction sparse_product(const layout::PolymulShared& shared) {
  check(shared);
  if (shared.weight > shared.n) throw InputError("a sparse operand has at most n terms");
  return record_function(routines<PolymulRoutines>().sparse,
                         std::make_shared<layout::PolymulShared>(shared));
}

}  // namespace pqaccel::model
