// Barrett reduction of whole column sums, for a modulus fixed at compile time or given at run time.
// Either kind has kBits, value(), and reduce(x) for any x of up to SumBits bits.
#pragma once

#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

// x < 2q.
PQ_INLINE uint32_t reduce_once(uint32_t x, uint32_t q) { return x >= q ? x - q : x; }

// -q <= x < q.
PQ_INLINE uint32_t lift(int32_t x, uint32_t q) { return x < 0 ? x + q : x; }

// A sum is first folded: its bits from kSplit up are multiplied by 2^kSplit mod q and added to the
// rest. That leaves kBits bits, and so much narrower multipliers for Barrett's estimate.
template <unsigned SumBits, unsigned ModulusBits>
struct Folding {
  // In the middle, or higher if that lets the folded bits fit a DSP's narrow side of 17.
  static constexpr unsigned kMiddle = (SumBits + ModulusBits + 1) / 2;
  static constexpr unsigned kSplit = SumBits > 79 ? kMiddle : larger(kMiddle + 17, SumBits) - 17;
  static constexpr unsigned kBits = kSplit + 1;
  static_assert(SumBits > kSplit && kBits < 64, "the sum has bits to fold, and then fits a word");

  static PQ_INLINE Uint<kBits> fold(Uint<SumBits> x, Uint<ModulusBits> split_weight) {
    return Uint<SumBits - kSplit>(x >> kSplit) * split_weight + Uint<kSplit>(x);
  }
};

template <uint32_t Q, unsigned SumBits>
class FixedModulus {
  static_assert(Q > 2 && Q < (1U << 30) && !is_power_of_two(Q), "3q must fit 32 bits");

 public:
  static constexpr unsigned kBits = bit_length(Q);
  static constexpr unsigned kSumBits = SumBits;

  PQ_INLINE uint32_t value() const { return Q; }

  PQ_INLINE uint32_t reduce(Uint<SumBits> x) const {
    using Fold = Folding<SumBits, kBits>;
    constexpr unsigned kQuotientBits = Fold::kBits - kBits + 1;
    using Quotient = Uint<kQuotientBits>;
    const Uint<Fold::kBits> folded = Fold::fold(x, (uint64_t{1} << Fold::kSplit) % Q);
    // Cutting the dividend and the reciprocal each costs under 1, so this is at most 2 too low.
    const Quotient reciprocal = (uint64_t{1} << Fold::kBits) / Q;
    const Quotient quotient = (Quotient(folded >> (kBits - 1)) * reciprocal) >> kQuotientBits;
    const uint32_t rest = static_cast<uint32_t>(folded) - static_cast<uint32_t>(quotient) * Q;
    return rest >= 2 * Q ? rest - 2 * Q : reduce_once(rest, Q);
  }
};

// Any q from 2 to 2^31 - 1.
template <unsigned SumBits>
class RuntimeModulus {
 public:
  static constexpr unsigned kBits = 31;
  static constexpr unsigned kSumBits = SumBits;

  // Divides a bit at a time, since a divider would be larger than the reduction itself.
  PQ_INLINE explicit RuntimeModulus(uint32_t q) : q_(q) {
    uint32_t rest = 1;
    PQ_LOOP(divide_by_modulus)
    for (unsigned bit = 0; bit != Fold::kBits; ++bit) {
      PQ_PIPELINE_OF(2, 2);
      split_weight_ = rest;
      reciprocal_ = 2 * reciprocal_ + (2 * rest >= q ? 1 : 0);
      rest = reduce_once(2 * rest, q);
    }
  }

  PQ_INLINE uint32_t value() const { return q_; }

  PQ_INLINE uint32_t reduce(Uint<SumBits> x) const {
    const Uint<Fold::kBits> folded = Fold::fold(x, split_weight_);
    // At most 1 too low, so the rest is below 2q and only its low 32 bits matter.
    const Uint<32> quotient = (folded * Uint<Fold::kBits>(reciprocal_)) >> Fold::kBits;
    return reduce_once(static_cast<uint32_t>(folded) - static_cast<uint32_t>(quotient) * q_, q_);
  }

 private:
  using Fold = Folding<SumBits, kBits>;

  uint32_t q_;
  uint64_t reciprocal_ = 0;
  uint32_t split_weight_ = 0;  // 2^kSplit mod q
};

}  // namespace kernel
}  // namespace pqaccel
