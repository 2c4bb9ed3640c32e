#include "kernels/arith/modulus.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "generated/tesla_types.hpp"

namespace pqaccel::kernel {
namespace {

// Tries a sum, its complement, and the multiples of q beside each, where an estimate is weakest.
template <typename Modulus>
bool reduces_around(const Modulus& modulus, uint64_t high, uint64_t low) {
  using Sum = Uint<Modulus::kSumBits>;
  const uint32_t q = modulus.value();
  const Uint128 drawn = Uint128{high} << 64 | low;
  for (const Uint128 x : {Uint128{Sum(drawn)}, Uint128{Sum(~drawn)}}) {
    for (const Sum sum : {Sum(x), Sum(x - x % q), Sum(x - x % q - 1)}) {
      if (modulus.reduce(sum) != Uint128{sum} % q) return false;
    }
  }
  return true;
}

RC_GTEST_PROP(Barrett, ReducesAnySumByAFixedModulus, (uint64_t high, uint64_t low)) {
  RC_ASSERT(reduces_around(FixedModulus<RingTeslaI::kQ, 57>(), high, low));
  RC_ASSERT(reduces_around(FixedModulus<RingTeslaIi::kQ, 61>(), high, low));
  RC_ASSERT(reduces_around(FixedModulus<RingTeslaHw::kQ, 59>(), high, low));
  RC_ASSERT(reduces_around(FixedModulus<RingTeslaIi::kQ, 32>(), high, low));
  RC_ASSERT(reduces_around(FixedModulus<(1 << 28) - 57, 65>(), high, low));
  RC_ASSERT(reduces_around(FixedModulus<3329, 24>(), high, low));
}

RC_GTEST_PROP(Barrett, ReducesAnySumByAnyModulus, (uint64_t high, uint64_t low)) {
  for (const uint32_t q : {2U, 3U, 1U << 30, 0x7fffffffU, *rc::gen::inRange(2U, 1U << 31)}) {
    RC_ASSERT(reduces_around(RuntimeModulus<72>(q), high, low));
    RC_ASSERT(reduces_around(RuntimeModulus<42>(q), high, low));
  }
}

}  // namespace
}  // namespace pqaccel::kernel
