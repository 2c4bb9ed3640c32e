#include "host/model/polymul/routines.hpp"
#include "host/model/polymul/simd/lazy_product.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/sparse.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

template <size_t count>
struct alignas(64) Polys {
  uint32_t poly[count][layout::kMaxDegree];
};

// Undoes both the inverse transform's factor n and Montgomery's 2^-32.
Factor product_scale(const NttPlan& plan) {
  return make_factor(uint64_t{plan.n_inverse} << 32, plan.q);
}

// `operands` holds a and then b, in [0, 4q). The product is in [0, q).
void ntt_product(const NttPlan& plan, Factor scale, const uint32_t* operands, uint32_t* spare,
                 uint32_t* out) {
  const size_t n = plan.n;
  const U32 q = splat(plan.q), q_inverse = splat(plan.q_inverse);
  forward_ntt(plan, operands, out);
  forward_ntt(plan, operands + n, spare);
  for (size_t i = 0; i < n; i += kLanes32) {
    const U32 a = multiply(load<U32>(out + i), scale, q);
    const U32 b = reduce_once(load<U32>(spare + i), q + q);
    store(out + i, multiply_montgomery(a, b, q, q_inverse));
  }
  inverse_ntt(plan, out);
}

void by_ntt(const NttPlan& plan, const uint32_t* in, uint32_t* out, size_t count) {
  Scratch<Polys<1>> spare;
  const Factor scale = product_scale(plan);
  for (size_t item = 0; item < count; ++item) {
    ntt_product(plan, scale, in + 2 * item * plan.n, spare->poly[0], out + item * plan.n);
  }
}

// Garner's algorithm.
PQACCEL_INLINE U32 combine_residues(const CrtPlan& plan, const Polys<4>& residues, size_t first) {
  const U32 q = splat(plan.q);
  U32 digits[3], sum{};
  PQACCEL_UNROLL
  for (size_t i = 0; i < 3; ++i) {
    const U32 p = splat(plan.primes[i].q);
    U32 digit = load<U32>(residues.poly[i] + first) + plan.offset[i];
    for (size_t j = 0; j < i; ++j) digit = multiply(digit + p - digits[j], plan.inverse[i][j], p);
    digits[i] = reduce_once(digit, p);
    sum = reduce_once(sum + reduce_once(multiply(digits[i], plan.weight[i], q), q), q);
  }
  return sum;
}

void by_crt(const CrtPlan& plan, const uint32_t* in, uint32_t* out, size_t count) {
  Scratch<Polys<4>> work;
  const size_t n = plan.primes[0].n;
  for (size_t item = 0; item < count; ++item, in += 2 * n, out += n) {
    for (size_t i = 0; i < 3; ++i) {
      ntt_product(plan.primes[i], product_scale(plan.primes[i]), in, work->poly[3], work->poly[i]);
    }
    for (size_t i = 0; i < n; i += kLanes32) store(out + i, combine_residues(plan, *work, i));
  }
}

void sparse(const layout::PolymulShared& shared, const uint32_t* in, uint32_t* out, size_t count) {
  struct Work {
    uint32_t table[3 * layout::kMaxDegree], starts[layout::kMaxDegree];
  };
  Scratch<Work> work;
  const uint32_t n = shared.n;
  const auto add_product = n < 8 * kLanes32 ? add_sparse_product<1> : add_sparse_product<8>;
  for (size_t item = 0; item < count; ++item, in += 2 * n, out += n) {
    make_windows(in, n, shared.q, work->table);
    for (size_t i = 0; i < shared.weight; ++i) {
      const uint32_t term = in[n + i];
      work->starts[i] = window_start(n, term & (n - 1), (term & layout::kNegativeTerm) != 0);
    }
    std::memset(out, 0, n * sizeof *out);
    add_product(work->table, n, shared.q, work->starts, shared.weight, out);
  }
}

}  // namespace
}  // namespace PQACCEL_UNIT

const PolymulRoutines PolymulRoutines::PQACCEL_UNIT{
    PQACCEL_UNIT::lazy_products, PQACCEL_UNIT::by_ntt, PQACCEL_UNIT::by_crt, PQACCEL_UNIT::sparse};

}  // namespace pqaccel::model
