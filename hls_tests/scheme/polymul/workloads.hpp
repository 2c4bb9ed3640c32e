// What designs.toml launches.
#pragma once

#include "host/model/testing/ring_lwe_batches.hpp"

namespace pqaccel::bench {

constexpr uint32_t kProductModulus = 39960577;  // ring-tesla-ii's

// Draws each record's first operand afresh.
inline Batch with_operands(Batch batch, uint64_t secret) {
  Random random(secret);
  for (size_t item = 0; item < batch.count; ++item) {
    for (size_t i = 0; i < 512; ++i) {
      record_at<uint32_t>(batch.in, 1024 * item + i) = random() % kProductModulus;
    }
  }
  return batch;
}

}  // namespace pqaccel::bench
