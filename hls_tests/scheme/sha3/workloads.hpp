// What designs.toml launches.
#pragma once

#include "host/model/testing/batches.hpp"

namespace pqaccel::bench {

inline Batch whole_chunks(uint32_t count, uint64_t secret) {
  constexpr uint32_t kRateBytes = 136, kChunkBytes = 32 * kRateBytes;
  Random random(secret);
  Batch batch = sha3_batch(kChunkBytes, 0, 0);
  for (; batch.count < count; ++batch.count) {
    layout::Sha3Input input{};
    input.rate_bytes = kRateBytes;
    input.suffix = layout::kMoreFollows;
    input.length = kChunkBytes;
    append(batch.in, input);
    for (unsigned i = 0; i < kChunkBytes / 8; ++i) append(batch.in, random());
  }
  return batch;
}

}  // namespace pqaccel::bench
