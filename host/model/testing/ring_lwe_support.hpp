#pragma once

#include "host/model/ring_lwe/ring_lwe.hpp"
#include "host/model/testing/support.hpp"

namespace pqaccel::model::test {

// Padding too is random, which no output may show.
template <typename Record>
Records<Record> random_ring_lwe_records(size_t count, uint64_t seed) {
  Records<Record> records(count);
  std::memcpy(records.data(), random_bytes(count * sizeof(Record), seed).data(),
              count * sizeof(Record));
  return records;
}

inline layout::RingLweDecapsShared ring_lwe_keys(const RingLweSet& set, uint64_t seed = 1) {
  const auto pair = run<layout::RingLweKeyPair>(
      ring_lwe_keygen(set), random_ring_lwe_records<layout::RingLweSeed>(1, seed))[0];
  return {*ring_lwe_public_key(set, {pair.public_key, set.public_key_bytes()}), pair.secret_key};
}

inline Records<uint8_t> ring_lwe_blocks(const RingLweSet& set, const layout::RingLwePublicKey& key,
                                        const Records<layout::RingLweMessage>& messages) {
  return run<uint8_t>(ring_lwe_encrypt(set, key), messages.data(), messages.size(),
                      messages.size() * set.ciphertext_bytes());
}

}  // namespace pqaccel::model::test
