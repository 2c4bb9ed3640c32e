// What designs.toml launches.
#pragma once

#include "host/model/testing/batches.hpp"

namespace pqaccel::bench {

inline Batch tesla_keygen_workload(const char* name, uint32_t count) {
  return keygen_batch(tesla_set(name), tesla_set(name).keygen_shared(), count);
}

// Messages of 32 bytes. A longer batch starts with the same ones.
inline Batch tesla_sign_workload(const char* name, uint32_t count) {
  Batch batch = sign_batch(tesla_set(name), key_pair(tesla_set(name)).signing, 0);
  Random random(1);
  for (; batch.count < count; ++batch.count) {
    layout::TeslaMessage message{};
    message.length = 32;
    randomize(message.coins, sizeof message.coins, random);
    randomize(message.bytes, message.length, random);
    append(batch.in, message);
  }
  return batch;
}

inline Batch tesla_verify_workload(const char* name, uint32_t count) {
  Batch messages = tesla_sign_workload(name, count);
  Aligned signatures = messages.expected();
  Batch batch = verify_batch(tesla_set(name), 0);
  for (; batch.count < count; ++batch.count) {
    append(batch.in, record_at<layout::TeslaMessage>(messages.in, batch.count));
    append(batch.in, record_at<layout::TeslaSignature>(signatures, batch.count));
  }
  return batch;
}

// The thesis counts the cycles of one attempt.
inline uint64_t attempts_in(Aligned& signatures, uint32_t count) {
  uint64_t attempts = 0;
  for (uint32_t item = 0; item < count; ++item) {
    attempts += record_at<layout::TeslaSignature>(signatures, item).attempts;
  }
  return attempts;
}

}  // namespace pqaccel::bench
