// Products modulo q < 2^31 in 32-bit lanes, without division or branches.
#pragma once

#include "host/model/ntt_plan.hpp"
#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// Shoup's product: x * value, in [0, 2q), for any x. The quotient's odd lanes come apart, in even
// positions, since most callers have equal pairs and need not move them.
PQACCEL_INLINE U32 multiply(U32 x, U32 value, U32 quotient, U32 odd_quotient, U32 q) {
  const U64 even = multiply_even(x, quotient), odd = multiply_even(odd_lanes(x), odd_quotient);
  if constexpr (kVectorBytes == 16) {  // SSE2 has no 32-bit product; each result is below 2^32
    const U64 low = multiply_even(x, value) - multiply_even(U32(even >> 32), q);
    const U64 high =
        multiply_even(odd_lanes(x), odd_lanes(value)) - multiply_even(U32(odd >> 32), q);
    return U32(low | high << 32);
  }
  return x * value - high_halves(even, odd) * q;
}

PQACCEL_INLINE U32 multiply(U32 x, Factor factor, U32 q) {
  const U32 quotient = splat(factor.quotient);
  return multiply(x, splat(factor.value), quotient, quotient, q);
}

template <size_t count>
PQACCEL_INLINE U32 multiply(U32 x, const Factors<count>& factors, size_t first, U32 q) {
  const U32 quotient = load<U32>(factors.quotient + first);
  return multiply(x, load<U32>(factors.value + first), quotient, odd_lanes(quotient), q);
}

// Montgomery's product: a * b / 2^32, in [0, 2q), for a * b < 2^32 * q and odd q.
PQACCEL_INLINE U32 multiply_montgomery(U32 a, U32 b, U32 q, U32 q_inverse) {
  const auto cancel_low_half = [&](U64 product) {
    return product - multiply_even(U32(multiply_even(U32(product), q_inverse)), q);
  };
  return q + high_halves(cancel_low_half(multiply_even(a, b)),
                         cancel_low_half(multiply_even(odd_lanes(a), odd_lanes(b))));
}

}  // namespace pqaccel::model::PQACCEL_UNIT
