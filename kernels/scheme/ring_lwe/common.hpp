// What Ring-LWE's operations share (docs/lwe.md). `Set` is a parameter set from
// generated/ring_lwe_types.hpp.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/ring_lwe_layout.hpp"
#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

constexpr unsigned kSeedBeats = layout::kRingLweSeedBytes / 8;
constexpr unsigned kSeedPaddingBeats = beats_of<layout::RingLweSeed>() - kSeedBeats;
constexpr unsigned kSpectrumBeats = layout::kRingLweMaxN / 2;  // a_and_p, or r2, in a shared block

// The cycles of a modular product, and of the reads, sums and packing round it in a loop.
constexpr unsigned kProductDepth = 10;
constexpr unsigned kPlumbingDepth = 6;

template <typename Set>
using Ring = NttRing<Set::kQ, Set::kN, Set::kPsi>;

// Two coefficients, which lie as they do in a packed polynomial.
template <typename Set>
using Pair = Row<Set::kQBits, 2>;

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

// The job of H(tag, index, data). Its input is the domain, and then the data.
constexpr Beat job_of(unsigned data_beats, unsigned out_beats) {
  return hash_job(kShake256, 8 * (1 + data_beats), out_beats);
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
