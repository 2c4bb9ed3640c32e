// Rejection sampling with a target for each sample, in the rounds that
// kernels/interface/rejection_layout.hpp defines.
#pragma once

#include "host/model/simd/rejection_trials.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// Blocks go through their rounds together, so that their planes fill the generator's lanes.
constexpr size_t kBlocksAtOnce = kLanes64;

// One block's targets that have no sample yet, in order.
struct Unsampled {
  Targets targets[layout::kBlockTrials / kTrialsAtOnce];
  uint16_t places[layout::kBlockTrials];  // of each in `samples`
  uint64_t planes[layout::kAimedWords][layout::kBlockTrials];
  int32_t samples[layout::kBlockTrials];  // counted from the centres' floors
  uint64_t block;
  size_t count;

  // With the first `targets_set` targets in place: a multiple of kTrialsAtOnce.
  void start(size_t targets_set) {
    count = targets_set;
    for (size_t i = 0; i < count; ++i) places[i] = static_cast<uint16_t>(i);
  }
};

// Element `index` of one field of consecutive Targets.
PQACCEL_INLINE uint8_t* target_field(Targets* targets, Ways Targets::*field, size_t index) {
  return reinterpret_cast<uint8_t*>(&(targets[index / kTrialsAtOnce].*field)) +
         index % kTrialsAtOnce * sizeof(uint64_t);
}

// Runs up to kMaxRounds rounds on up to kBlocksAtOnce blocks. Targets may be left in theory.
void sample_in_rounds(const RejectionPlan& plan, size_t first_round, Unsampled* blocks,
                      size_t count);

// Uninitialised room for that many, wiped when it goes out of scope.
template <typename Plain>
class ScratchArray {
 public:
  explicit ScratchArray(size_t count)
      : bytes_(count * sizeof(Plain)), data_(static_cast<Plain*>(allocate_scratch(bytes_))) {}
  ~ScratchArray() { wipe_and_free_scratch(data_, bytes_); }
  ScratchArray(const ScratchArray&) = delete;
  ScratchArray& operator=(const ScratchArray&) = delete;

  Plain* data() const { return data_; }
  Plain& operator[](size_t index) const { return data_[index]; }

 private:
  size_t bytes_;
  Plain* data_;
};

}  // namespace pqaccel::model::PQACCEL_UNIT
