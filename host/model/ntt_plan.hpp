// Tables for the negacyclic NTT of simd/ntt.hpp. They are the same for every vector unit. The
// functions here divide, so they are for public values only.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pqaccel::model {

constexpr size_t kMaxNttDegree = 1024;
constexpr uint32_t kMaxNttModulus = (1u << 30) - 1;

// A constant below q, with floor(value * 2^32 / q), for Shoup's multiplication.
struct Factor {
  uint32_t value, quotient;
};

template <size_t count>
struct alignas(64) Factors {
  uint32_t value[count], quotient[count];
};

struct Twiddles {
  Factors<kMaxNttDegree> tree;  // block k of the layer with m blocks uses entry m + k
  // One entry per butterfly, for the layers whose butterflies span 1, 2, 4 and 8 coefficients.
  Factors<kMaxNttDegree / 2> spread[4];
};

struct NttPlan {
  uint32_t n, q;
  uint32_t q_inverse;  // modulo 2^32
  uint32_t n_inverse;  // modulo q
  Factor one;
  Twiddles forward, inverse;
};

Factor make_factor(uint64_t value, uint32_t q);
uint32_t power_mod(uint32_t base, uint32_t exponent, uint32_t q);

// A psi with psi^n = -1 modulo q, or 0 if q is too large for a plan or none is found.
uint32_t find_ntt_root(uint32_t n, uint32_t q);

// n is a power of two up to kMaxNttDegree, q is odd and at most kMaxNttModulus, and psi^n = -1.
void make_ntt_plan(NttPlan& plan, uint32_t n, uint32_t q, uint32_t psi);

}  // namespace pqaccel::model
