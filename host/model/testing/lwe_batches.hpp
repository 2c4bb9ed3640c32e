// Seeded inputs for the standard LWE kernels, with the model's function for them.
#pragma once

#include "host/model/lwe/lwe.hpp"
#include "host/model/testing/batches.hpp"

namespace pqaccel::bench {

inline Aligned lwe_random_bytes(size_t count, uint64_t seed) {
  Random random(seed);
  Aligned bytes(count);
  randomize(bytes.data(), count, random);
  return bytes;
}

// The records are noise throughout, since a kernel must ignore their padding.
inline Batch lwe_batch(Aligned shared, uint32_t count, size_t in_bytes, size_t out_bytes,
                       model::RecordFunction function, uint64_t seed) {
  Batch batch(uint8_t{0}, count, out_bytes, std::move(function));
  batch.shared = std::move(shared);
  batch.in = lwe_random_bytes(count * in_bytes, seed);
  return batch;
}

inline Batch lwe_keygen_batch(const LweSet& set, uint32_t count, uint64_t seed = 1) {
  return lwe_batch(Aligned(layout::kWordBytes), count, sizeof(layout::LweSeed),
                   layout::lwe_key_record_bytes(set.n), model::lwe_keygen(set), seed);
}

struct LweKeys {
  Aligned key_record;
  Aligned packed_r2;
};

inline LweKeys lwe_keys(const LweSet& set, uint64_t seed = 1) {
  const Batch batch = lwe_keygen_batch(set, 1, seed);
  return {batch.expected(), model::lwe_packed_r2(set, {batch.in.data(), layout::kLweSeedBytes})};
}

inline Batch lwe_encrypt_batch(const LweSet& set, const Aligned& key_record, uint32_t count,
                               uint64_t seed = 1) {
  return lwe_batch(key_record, count, sizeof(layout::LweEncryptInput),
                   layout::lwe_ciphertext_record_bytes(set.n), model::lwe_encrypt(set, key_record),
                   seed);
}

// Random ciphertexts, which put the decoder's inputs all round the circle.
inline Batch lwe_decrypt_batch(const LweSet& set, const Aligned& packed_r2, uint32_t count,
                               uint64_t seed = 1) {
  return lwe_batch(packed_r2, count, layout::lwe_ciphertext_record_bytes(set.n),
                   sizeof(layout::LweBlock), model::lwe_decrypt(set, packed_r2), seed);
}

// Batches of several sizes, each under another key, of which `make` takes one half.
template <typename Make>
std::vector<Batch> lwe_keyed_batches(const char* set_name, Make make, Aligned LweKeys::*half) {
  const LweSet& set = lwe_set(set_name);
  uint64_t key_seed = 0;
  return batches_of({0, 1, 7, 1}, [&](uint32_t count) {
    return make(set, lwe_keys(set, ++key_seed).*half, count, 1);
  });
}

}  // namespace pqaccel::bench
