// The two halves of every trial that needs an exponential.
#pragma once

#include "kernels/sampler/rejection/fixed_point.hpp"
#include "kernels/sampler/trials.hpp"

namespace pqaccel {
namespace kernel {

// A sample, to be accepted if uniform < scale * exp(-exponent).
struct Proposal {
  uint64_t sample;    // in the low half
  uint64_t uniform;   // Q63; at least 1 for a sample that is refused outright
  uint64_t exponent;  // Q56
  uint64_t scale;     // Q63
};

PQ_INLINE uint64_t refused_unless(bool allowed, uint64_t uniform) {
  return uniform | uint64_t{!allowed} << 63;
}

// Seven halvings, a product for each term but the first and one to scale, a shift and a comparison.
constexpr unsigned kVerdictDepth = 7 + kWideProductDepth * ExpSeries::kTerms + 3;

PQ_INLINE Beat verdict(Proposal proposal) {
  return outcome(static_cast<int32_t>(proposal.sample),
                 proposal.uniform < chance(exp_minus(proposal.exponent), proposal.scale));
}

}  // namespace kernel
}  // namespace pqaccel
