// Reducers of one product of two residues, for the NTT. Each has
//   kScale     a constant below Q: a factor is multiplied by it beforehand, to cancel the division
//   reduce(x)  x / kScale mod Q, in [0, Q), for x < Q^2
// docs/lwe.md compares them.
#pragma once

#include "kernels/arith/modulus.hpp"

namespace pqaccel {
namespace kernel {

// From 1 / odd in its low bits, the same in twice as many.
constexpr uint32_t newton_step(uint32_t odd, uint32_t inverse) {
  return inverse * (2 - odd * inverse);
}

// An odd number is its own inverse in 3 bits, so this many steps give 32.
constexpr unsigned kNewtonSteps = 4;

// 1 / odd modulo 2^32, for constants.
constexpr uint32_t word_inverse(uint32_t odd) {
  return newton_step(odd, newton_step(odd, newton_step(odd, newton_step(odd, odd))));
}

// x / 2^Bits mod q, for x < q * 2^Bits and odd q < 2^Bits. The low halves cancel exactly.
template <int Bits>
PQ_INLINE uint32_t montgomery_reduce(Uint<2 * Bits> x, Uint<Bits> q, Uint<Bits> q_inverse) {
  static_assert(Bits <= 31, "the difference is a signed 32-bit value");
  const Uint<Bits> multiple = Uint<Bits>(x) * q_inverse;
  const uint32_t high = Uint<Bits>(x >> Bits);
  const uint32_t cancelled = Uint<Bits>((multiple * q) >> Bits);
  return lift(static_cast<int32_t>(high - cancelled), q);
}

// An NTT prime is 1 modulo a large power of two, so both constants have few bits set.
template <uint32_t Q>
struct MontgomeryReducer {
  static constexpr int kBits = bit_length(Q);
  static constexpr uint32_t kScale = (uint32_t{1} << kBits) % Q;

  static PQ_INLINE uint32_t reduce(Uint<2 * kBits> x) {
    constexpr uint32_t kInverse = word_inverse(Q);
    return montgomery_reduce<kBits>(x, Q, kInverse);
  }
};

template <uint32_t Q>
struct BarrettReducer {
  static constexpr int kBits = bit_length(Q);
  static constexpr uint32_t kScale = 1;

  static PQ_INLINE uint32_t reduce(Uint<2 * kBits> x) {
    return FixedModulus<Q, 2 * kBits>().reduce(x);
  }
};

template <unsigned Entries>
struct ReductionTable {
  uint16_t residues[Entries];
};

// An index is two fields: `low_bits` bits that weigh 2^low_shift, under others that weigh
// 2^high_shift.
template <unsigned Entries>
constexpr ReductionTable<Entries> make_reduction_table(uint32_t q, unsigned low_bits,
                                                       unsigned low_shift, unsigned high_shift) {
  ReductionTable<Entries> table{};
  for (uint64_t i = 0; i != Entries; ++i) {
    const uint64_t weight = ((i & low_mask(low_bits)) << low_shift) + (i >> low_bits << high_shift);
    table.residues[i] = static_cast<uint16_t>(weight % q);
  }
  return table;
}

// The two look-ups of Seo and others, "Ring-LWE on 8-bit AVR Embedded Processor", section 3. With
// a 14-bit Q the fields are the paper's; with a shorter one they all move down.
template <uint32_t Q>
struct TableReducer {
  static constexpr int kBits = bit_length(Q);
  static constexpr uint32_t kScale = 1;
  static_assert(kBits > 8 && kBits <= 14, "each further bit of Q doubles the second table");

  static constexpr unsigned kLowBits = kBits + 2;
  static constexpr unsigned kTopBits = kBits - 8;
  static constexpr ReductionTable<256> kMiddle = make_reduction_table<256>(Q, 8, kLowBits, 0);
  static constexpr ReductionTable<(8 << kTopBits)> kTop =
      make_reduction_table<(8 << kTopBits)>(Q, kTopBits, kLowBits + 8, kBits);

  // Congruent to x and below 2^kBits + Q, for any x below 2^(2 * kBits + 2).
  static PQ_INLINE uint32_t shorten(uint32_t x) {
    const uint32_t sum = (x & low_mask(kLowBits)) + kMiddle.residues[x >> kLowBits & 255];
    const uint32_t top = x >> (kLowBits + 8) & low_mask(kTopBits);
    return (sum & low_mask(kBits)) + kTop.residues[(sum >> kBits) << kTopBits | top];
  }

  static PQ_INLINE uint32_t reduce(Uint<2 * kBits> x) {
    const uint32_t rest = Uint<kBits + 1>(shorten(x));
    return rest >= 2 * Q ? rest - 2 * Q : reduce_once(rest, Q);
  }
};

template <uint32_t Q>
constexpr ReductionTable<256> TableReducer<Q>::kMiddle;
template <uint32_t Q>
constexpr ReductionTable<(8 << TableReducer<Q>::kTopBits)> TableReducer<Q>::kTop;

}  // namespace kernel
}  // namespace pqaccel
