#include "host/model/polymul/polymul.hpp"

#include <algorithm>
#include <memory>

#include "host/model/cpu.hpp"
#include "host/model/polymul/routines.hpp"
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

// Read as signed, the quotient of a value above q / 2 is already that of the value less q.
void center_factor(uint32_t& value, uint32_t q) { value -= value > q / 2 ? q : 0; }

std::shared_ptr<LazyPlan> make_lazy_plan(uint32_t n, uint32_t q, uint32_t psi) {
  auto plan = std::make_shared<LazyPlan>();
  NttPlan& ntt = plan->ntt;
  make_ntt_plan(ntt, n, q, psi);
  plan->scale = make_factor(uint64_t{ntt.n_inverse} << 34, q);
  plan->scaled_twiddle = make_factor(uint64_t{plan->scale.value} * ntt.inverse.tree.value[1], q);
  plan->one_quotient = make_factor(1, q).quotient;
  center_factor(plan->scale.value, q);
  center_factor(plan->scaled_twiddle.value, q);
  for (Twiddles* twiddles : {&ntt.forward, &ntt.inverse}) {
    for (uint32_t& value : twiddles->tree.value) center_factor(value, q);
    for (auto& layer : twiddles->spread) {
      for (uint32_t& value : layer.value) center_factor(value, q);
    }
  }
  return plan;
}

}  // namespace

RecordFunction dense_product(const layout::PolymulShared& shared) {
  check(shared);
  return checkable([shared] {
    // A transform needs two vectors of coefficients.
    const VectorUnit widest = shared.n < 32 ? VectorUnit::kAvx2 : VectorUnit::kAvx512;
    const auto& unit = routines<PolymulRoutines>(std::min(active_vector_unit(), widest));
    const uint32_t psi = find_ntt_root(shared.n, shared.q);
    if (psi == 0) return bind_routine(unit.by_crt, make_crt_plan(shared.n, shared.q));
    if (unit.lazily != nullptr && shared.n >= kMinLazyDegree && shared.q <= kMaxLazyModulus) {
      return bind_routine(unit.lazily, make_lazy_plan(shared.n, shared.q, psi));
    }
    auto plan = std::make_shared<NttPlan>();
    make_ntt_plan(*plan, shared.n, shared.q, psi);
    return bind_routine(unit.by_ntt, plan);
  });
}

RecordFunction sparse_product(const layout::PolymulShared& shared) {
  check(shared);
  if (shared.weight > shared.n) throw InputError("a sparse operand has at most n terms");
  return record_function(&PolymulRoutines::sparse, std::make_shared<layout::PolymulShared>(shared));
}

}  // namespace pqaccel::model
