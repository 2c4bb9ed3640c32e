// What simd/polymul.cpp gives polymul.cpp. Each routine maps `count` records.
#pragma once

#include "host/model/ntt_plan.hpp"
#include "kernels/interface/polymul_layout.hpp"

namespace pqaccel::model {

// For a q with no NTT: the product over the integers, from its residues modulo three rising primes,
// as r0 + p0 * (r1 + p1 * r2).
struct CrtPlan {
  uint32_t q;
  NttPlan primes[3];
  uint32_t offset[3];    // n * q^2, which makes every coefficient positive, modulo each prime
  Factor inverse[3][3];  // [i][j], j < i: 1 / p_j modulo p_i
  Factor weight[3];      // 1, p0 and p0 * p1, modulo q
};

constexpr uint32_t kMinLazyDegree = 256;
constexpr uint32_t kMaxLazyModulus = (1u << 26) - 1;

// For simd/lazy_product.hpp. Every factor is signed, and within q / 2 of zero.
struct LazyPlan {
  NttPlan ntt;
  Factor scale;           // undoes the inverse transform's n / 4, and Montgomery's 2^-32
  Factor scaled_twiddle;  // that, times the inverse transform's last
  uint32_t one_quotient;
};

struct PolymulRoutines {
  // Null in a unit that lacks it.
  void (*lazily)(const LazyPlan& plan, const uint32_t* in, uint32_t* out, size_t count);
  void (*by_ntt)(const NttPlan& plan, const uint32_t* in, uint32_t* out, size_t count);
  void (*by_crt)(const CrtPlan& plan, const uint32_t* in, uint32_t* out, size_t count);
  void (*sparse)(const layout::PolymulShared& shared, const uint32_t* in, uint32_t* out,
                 size_t count);

  static const PolymulRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
