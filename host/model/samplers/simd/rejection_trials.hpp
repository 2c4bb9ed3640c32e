// The rejection samplers' trials, one to a 64-bit lane. docs/samplers.md gives the
// methods.
#pragma once

#include "host/model/samplers/rejection_routines.hpp"
#include "host/model/samplers/simd/fixed_point.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

constexpr size_t kTrialsAtOnce = kWays * kLanes64;

// words(i, way) is word i of that way's trials.
struct TrialWords {
  const uint64_t* const* planes;
  size_t first;

  PQACCEL_INLINE U64 operator()(size_t word, size_t way) const {
    return load<U64>(planes[word] + first + way * kLanes64);
  }
};

struct WidthParts {
  U64 exponent, whole, fraction, ceiling;  // the fraction is in Q56
};

// What each lane samples from.
struct Targets {
  Ways center;   // its fraction, Q56
  Ways width;    // the bits of a double
  Ways inverse;  // of the width's mantissa, Q63
  Ways scale;    // of the chance to accept, Q63, where the method hides the width
  WidthParts parts[kWays];
};

struct Outcomes {
  Ways value;     // counted from the centre's floor
  Ways accepted;  // in the top bit
};

// Fills in all that follows from the widths.
void derive_targets(RejectionMethod method, uint64_t hiding, Targets& targets);

// Fills in only their parts.
PQACCEL_INLINE void split_widths(Targets& targets) {
  PQACCEL_EACH_WAY(way) {
    const U64 width = targets.width[way], exponent = exponent_of(width);
    const U64 whole = mantissa_q63(width) >> (63 - exponent);
    const U64 fraction = width << (12 + exponent) >> 8;
    targets.parts[way] = {exponent, whole, fraction, whole + (-fraction >> 63)};
  }
}

// The same aim in every lane.
void aim_all(RejectionMethod method, uint64_t hiding, layout::Aim aim, Targets& targets);

// Returns a bit for each trial, which says that it was accepted and is declassified.
uint32_t run_trials(const RejectionPlan& plan, TrialWords words, const Targets& targets,
                    Outcomes& outcomes);

// SamplerZ's candidates, and their chances in Q63, from the first two words.
void falcon_proposals(TrialWords words, const Targets& targets, Ways& values, Ways& chances);

}  // namespace pqaccel::model::PQACCEL_UNIT
