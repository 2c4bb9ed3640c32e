// What designs.toml launches.
#pragma once

#include "host/model/testing/ml_kem_batches.hpp"

namespace pqaccel::bench {

// Changes the last ciphertext, and so its message and whether it is rejected.
inline Batch with_ciphertexts(Batch batch, uint64_t secret) {
  batch.in[batch.in.size() - 2 * layout::kWordBytes] ^= 0x40 * secret;
  return batch;
}

}  // namespace pqaccel::bench
