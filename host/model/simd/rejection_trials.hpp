// The rejection samplers' trials, one to a 64-bit lane. docs/rejection-samplers.md gives the
// methods.
#pragma once

#include "host/model/rejection_routines.hpp"
#include "host/model/simd/fixed_point.hpp"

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

// What each lane samples from.
struct Targets {
  Ways center;   // its fraction, Q56
  Ways width;    // the bits of a double
  Ways inverse;  // of the width's mantissa, Q63
  Ways scale;    // of the chance to accept, Q63, where the method hides the width
};

struct Outcomes {
  Ways value;     // counted from the centre's floor
  Ways accepted;  // 1 or 0
};

// Fills in the inverses and the scales.
void derive_targets(RejectionMethod method, uint64_t hiding, Targets& targets);

// The same aim in every lane.
void aim_all(RejectionMethod method, uint64_t hiding, layout::Aim aim, Targets& targets);

// Whether each trial was accepted is declassified.
void run_trials(const RejectionPlan& plan, TrialWords words, const Targets& targets,
                Outcomes& outcomes);

// SamplerZ's candidates, and their chances in Q63, from the first two words.
void falcon_proposals(TrialWords words, const Targets& targets, Ways& values, Ways& chances);

}  // namespace pqaccel::model::PQACCEL_UNIT
