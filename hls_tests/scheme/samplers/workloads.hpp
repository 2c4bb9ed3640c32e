// What designs.toml launches.
#pragma once

#include "host/model/testing/rejection_batches.hpp"

namespace pqaccel::bench {

constexpr AimRange kHiddenAbove32{RejectionMethod::kGeneric, 32, 100, true};
constexpr AimRange kFalcon512Aims{RejectionMethod::kFalcon, 1.277833697, 1.7, true};

inline uint64_t samples_in(Aligned& blocks) {
  uint64_t samples = 0;
  for (size_t i = 0; i < blocks.size() / sizeof(layout::SampleBlock); ++i) {
    samples += record_at<layout::SampleBlock>(blocks, i).count;
  }
  return samples;
}

}  // namespace pqaccel::bench
