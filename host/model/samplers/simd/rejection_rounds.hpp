// Rejection sampling with a target for each sample, in the rounds that
// kernels/interface/rejection_layout.hpp defines.
#pragma once

#include "host/model/samplers/simd/rejection_trials.hpp"
#include "host/model/simd/scratch_array.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// Blocks go through their rounds together, so that their planes fill the generator's lanes.
constexpr size_t kBlocksAtOnce = kLanes64;

// One block's targets that have no sample yet, in order.
struct Unsampled {
  using Column = uint64_t[layout::kBlockTrials];

  alignas(64) Column centers, widths, inverses, scales;  // as in Targets
  Column places;                                         // of each in `samples`
  Column planes[layout::kAimedWords];
  int32_t samples[layout::kBlockTrials];  // counted from the centres' floors
  uint64_t block;
  size_t count;

  // With the first `targets_set` targets in place: a multiple of kTrialsAtOnce.
  void start(size_t targets_set) {
    count = targets_set;
    U64 lanes{};
    for (size_t lane = 0; lane < kLanes64; ++lane) lanes[lane] = lane;
    for (size_t i = 0; i < targets_set; i += kLanes64) store(places + i, lanes + i);
  }
};

// Runs up to kMaxRounds rounds on up to kBlocksAtOnce blocks. Targets may be left in theory.
void sample_in_rounds(const RejectionPlan& plan, size_t first_round, Unsampled* blocks,
                      size_t count);

}  // namespace pqaccel::model::PQACCEL_UNIT
