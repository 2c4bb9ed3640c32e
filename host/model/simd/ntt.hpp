// The negacyclic NTT, in place and in constant time, for n >= 2 * kLanes32.
//
// The spectrum is in bit-reversed order, except that each run of 2 * kLanes32 values holds its even
// entries first and then its odd ones. Pointwise work need not care.
#pragma once

#include "host/model/ntt_plan.hpp"
#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// From [0, 4q) to [0, 4q). `in` may be `out`.
void forward_ntt(const NttPlan& plan, const uint32_t* in, uint32_t* out);

// Faster, for q below the bound. Each layer moves a value by less than 2q, either way, so the input
// is kNttMargin * q plus a value in [0, 4q).
constexpr uint32_t kUnreducedModulusBound = 1 << 26;
constexpr uint32_t kNttMargin = 20;
void unreduced_forward_ntt(const NttPlan& plan, uint32_t* poly);

// From [0, 2q) to [0, q). The result is n times too large: fold n_inverse into a factor.
void inverse_ntt(const NttPlan& plan, uint32_t* poly);

// The same, and faster, where 2nq fits 32 bits: sums are reduced only at the end.
void unreduced_inverse_ntt(const NttPlan& plan, uint32_t* poly);

}  // namespace pqaccel::model::PQACCEL_UNIT
