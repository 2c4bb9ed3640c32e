// What designs.toml launches.
#pragma once

#include "host/model/testing/ring_lwe_batches.hpp"

namespace pqaccel::bench {

constexpr uint32_t kProductModulus = 39960577;   // ring-tesla-ii's
constexpr uint32_t kHardwareModulus = 16780289;  // ring-tesla-hw's

// Draws each record's first operand afresh.
inline Batch with_operands(Batch batch, uint64_t secret, uint32_t q = kProductModulus) {
  Random random(secret);
  for (size_t item = 0; item < batch.count; ++item) {
    for (size_t i = 0; i < 512; ++i) {
      record_at<uint32_t>(batch.in, 1024 * item + i) = random() % q;
    }
  }
  return batch;
}

}  // namespace pqaccel::bench
