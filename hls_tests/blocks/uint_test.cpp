#include "kernels/hls/uint.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#if __has_include(<ap_int.h>)
#include <ap_int.h>

#include <vector>

namespace pqaccel::kernel {
namespace {

// The result of each operation that Uint promises, as 64-bit halves.
template <template <int> class Int, int A, int B>
std::vector<uint64_t> outcomes(uint64_t first, uint64_t second, unsigned shift) {
  std::vector<uint64_t> halves;
  const auto note = [&](Int<128> value) {
    halves.push_back(static_cast<uint64_t>(Int<64>(value)));
    halves.push_back(static_cast<uint64_t>(Int<64>(value >> 64)));
  };
  // The product fills the bits above 64 as well.
  const Int<A> a = Int<64>(first) * Int<64>(second | 1);
  const Int<B> b = second;
  Int<A> sum = a;
  sum += b;
  note(a);
  note(sum);
  note(a + b);
  note(a * b);
  note(a >> (shift % A));
  note(a << (shift % A));
  note(Int<B>(a));
  halves.push_back(static_cast<uint32_t>(a));
  return halves;
}

template <int A, int B>
bool equals_ap_uint(uint64_t first, uint64_t second, unsigned shift) {
  return outcomes<Uint, A, B>(first, second, shift) ==
             outcomes<ap_uint, A, B>(first, second, shift) &&
         outcomes<Uint, A, B>(~first, ~second, shift) ==
             outcomes<ap_uint, A, B>(~first, ~second, shift);
}

RC_GTEST_PROP(Uint, EqualsApUint, (uint64_t first, uint64_t second, unsigned shift)) {
  RC_ASSERT((equals_ap_uint<26, 9>(first, second, shift)));
  RC_ASSERT((equals_ap_uint<32, 32>(first, second, shift)));
  RC_ASSERT((equals_ap_uint<64, 53>(first, second, shift)));
  RC_ASSERT((equals_ap_uint<72, 31>(first, second, shift)));
}

}  // namespace
}  // namespace pqaccel::kernel
#else
TEST(Uint, EqualsApUint) { GTEST_SKIP() << "ap_int.h needs Vitis or the hls4ml package"; }
#endif
