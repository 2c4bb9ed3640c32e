// What Ring-LWE's operations share (docs/ring-lwe.md). `Set` is a parameter set from
// generated/ring_lwe_types.hpp. A row is two coefficients, in the halves of a beat.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/ring_lwe_layout.hpp"
#include "kernels/prng/hash_buffer.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

constexpr unsigned kSeedBeats = layout::kRingLweSeedBytes / 8;
constexpr unsigned kSpectrumBeats = layout::kRingLweMaxN / 2;  // a_and_p, or r2, in a shared block

using Seed = Registers<Beat, kSeedBeats>;

template <typename Set>
using Ring = NttRing<Set::kQ, Set::kN, Set::kPsi>;

template <typename Set>
constexpr unsigned kRows = Set::kN / 2;
template <typename Set>
constexpr unsigned kBitBeats = Set::kN / 64;  // of a message, or of a polynomial's signs
template <typename Set>
constexpr unsigned kPackedBeats = Set::kN * Set::kQBits / 64;  // of one polynomial

template <typename Set>
constexpr Beat domain(layout::RingLweTag tag, uint32_t index = 0) {
  return layout::ring_lwe_domain(tag, index, Set::kQ);
}

PQ_INLINE uint32_t half_of(Beat row, unsigned half) {
  return half == 0 ? low_half(row) : high_half(row);
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
