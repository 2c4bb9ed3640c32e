// Uint<N>: an unsigned integer of exactly N bits, N <= 128. It is ap_uint<N> under Vitis, and
// elsewhere a masked native integer, which simulates many times faster.
//
// Between two Uints, + and * widen so that nothing is lost; shifts, += and assignment wrap. For
// anything else, convert to a native integer first: there the two types need not agree.
#pragma once

#include <type_traits>

#include "kernels/hls/portability.hpp"

#ifdef PQ_VITIS
#include <ap_int.h>
#endif

namespace pqaccel {
namespace kernel {

constexpr unsigned bit_length(uint64_t value) {
  unsigned bits = 0;
  for (; value != 0; value /= 2) ++bits;
  return bits;
}

constexpr unsigned log2_ceil(uint64_t value) { return bit_length(value - 1); }
constexpr bool is_power_of_two(uint64_t value) { return value != 0 && (value & (value - 1)) == 0; }
constexpr unsigned divide_up(unsigned a, unsigned b) { return (a + b - 1) / b; }
constexpr unsigned smaller(unsigned a, unsigned b) { return a < b ? a : b; }
constexpr unsigned larger(unsigned a, unsigned b) { return a < b ? b : a; }

// bits <= 64.
constexpr uint64_t low_mask(unsigned bits) {
  return bits == 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

PQ_INLINE unsigned count_ones(uint32_t bits) {
  unsigned ones = 0;
  PQ_UNROLLED for (unsigned i = 0; i < 32; ++i) ones += bits >> i & 1;
  return ones;
}

// A conjunction that evaluates every operand, so that it is a gate and never a branch.
PQ_INLINE bool all_of(bool only) { return only; }
template <typename... Rest>
PQ_INLINE bool all_of(bool first, Rest... rest) {
  const bool others = all_of(rest...);
  return first & others;
}

// Gives `value`, a variable that a pipelined loop carries, for a use that depends on `late`. Bambu
// reads such a variable as soon as any use could run, and must write it within II cycles of that.
// Taking it through this, and only so, puts off the read until `late` is known.
#ifdef __BAMBU__
static bool pq_never;  // an input of the stage, which is tied to zero

template <typename T>
PQ_INLINE T once_known(uint64_t late, T value) {
  return pq_never ? static_cast<T>(late) : value;
}
#else
template <typename T>
PQ_INLINE T once_known(uint64_t /*late*/, T value) {
  return value;
}
#endif

#ifdef PQ_VITIS

template <int Bits>
using Uint = ap_uint<Bits>;

#else

#ifdef __BAMBU__
using Uint128 = unsigned _BitInt(128);
#else
__extension__ using Uint128 = unsigned __int128;
#endif

template <int Bits>
class Uint {
  static_assert(Bits >= 1 && Bits <= 128, "Uint holds 1 to 128 bits");

 public:
  using Native = std::conditional_t<(Bits <= 32), uint32_t,
                                    std::conditional_t<(Bits <= 64), uint64_t, Uint128>>;

  Uint() = default;
  PQ_INLINE Uint(Native value) : value_(value & (~Native{0} >> (8 * sizeof(Native) - Bits))) {}
  template <int Other>
  PQ_INLINE Uint(Uint<Other> other) : Uint(static_cast<Native>(other.value_)) {}

  PQ_INLINE operator Native() const { return value_; }

  // 0 <= shift < Bits.
  template <typename Shift>
  PQ_INLINE Uint operator>>(Shift shift) const {
    return value_ >> shift;
  }
  template <typename Shift>
  PQ_INLINE Uint operator<<(Shift shift) const {
    return value_ << shift;
  }

  template <int Other>
  PQ_INLINE Uint<larger(Bits, Other) + 1> operator+(Uint<Other> other) const {
    return static_cast<typename Uint<larger(Bits, Other) + 1>::Native>(value_) + other.value_;
  }
  template <int Other>
  PQ_INLINE Uint<Bits + Other> operator*(Uint<Other> other) const {
    PQ_AUDITED(multiply(Bits, Other));
    // Masking again tells a compiler how narrow a value from memory is, which saves DSPs.
    using Product = typename Uint<Bits + Other>::Native;
    return static_cast<Product>(Uint(value_).value_) * Uint<Other>(other.value_).value_;
  }
  template <int Other>
  PQ_INLINE Uint& operator+=(Uint<Other> other) {
    return *this = Uint(value_ + static_cast<Native>(other.value_));
  }

 private:
  template <int Other>
  friend class Uint;

  Native value_;
};

#ifdef __BAMBU__
// Clang looks through no conversion to a _BitInt for a built-in operator.
template <typename T>
struct IsWideUint : std::false_type {};
template <int Bits>
struct IsWideUint<Uint<Bits>> : std::integral_constant<bool, (Bits > 64)> {};

#define PQ_WIDE_OPERATOR(op)                                                           \
  template <typename A, typename B,                                                    \
            typename = std::enable_if_t<IsWideUint<A>::value || IsWideUint<B>::value>> \
  PQ_INLINE auto operator op(A a, B b) {                                               \
    return static_cast<Uint128>(a) op static_cast<Uint128>(b);                         \
  }
PQ_WIDE_OPERATOR(|)
PQ_WIDE_OPERATOR(&)
PQ_WIDE_OPERATOR(^)
PQ_WIDE_OPERATOR(-)
PQ_WIDE_OPERATOR(==)
PQ_WIDE_OPERATOR(!=)
#undef PQ_WIDE_OPERATOR
#endif

#endif

// The low 64 bits of a * b / 2^Shift, for operands of these widths and Shift <= 64.
template <int BitsA, int BitsB, int Shift>
PQ_INLINE uint64_t scaled_product(uint64_t a, uint64_t b) {
#ifdef __BAMBU__
  // In halves, so that Bambu needs no operation wider than 64 bits.
  a &= low_mask(BitsA);
  b &= low_mask(BitsB);
  constexpr uint64_t kHalf = low_mask(32);
  const uint64_t low = (a & kHalf) * (b & kHalf);
  const uint64_t inner = (a >> 32) * (b & kHalf) + (low >> 32);
  const uint64_t middle = (a & kHalf) * (b >> 32) + (inner & kHalf);
  const uint64_t high = (a >> 32) * (b >> 32) + (inner >> 32) + (middle >> 32);
  return (Shift == 0 ? 0 : high << (64 - Shift) % 64) |
         (Shift == 64 ? 0 : (middle << 32 | (low & kHalf)) >> Shift % 64);
#else
  return static_cast<uint64_t>(Uint<64>((Uint<BitsA>(a) * Uint<BitsB>(b)) >> Shift));
#endif
}

// The bits that a value takes in a FIFO or a RAM.
template <typename T>
struct WidthOf {
  static constexpr unsigned kBits = 8 * sizeof(T);
};

template <int Bits>
struct WidthOf<Uint<Bits>> {
  static constexpr unsigned kBits = Bits;
};

}  // namespace kernel
}  // namespace pqaccel
