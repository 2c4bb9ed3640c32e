// Seeded inputs for the NTT and Ring-LWE kernels, with the model's function for them.
#pragma once

#include "host/model/ntt_twiddles.hpp"
#include "host/model/ring_lwe/ring_lwe.hpp"
#include "host/model/testing/batches.hpp"

namespace pqaccel::bench {

inline Batch ntt_batch(uint32_t n, uint32_t q, uint32_t count) {
  Batch batch = comba_batch(n, q, count);
  batch.shared = secret_copy(bytes_of(model::ntt_shared(n, q)));
  return batch;
}

class RingLweBatches {
 public:
  // The seed selects the key, and all that is drawn afterwards.
  explicit RingLweBatches(const RingLweSet& set, uint64_t seed = 1) : set_(set), random_(seed) {
    Aligned out = keygen(1).expected();
    const auto& pair = record_at<layout::RingLweKeyPair>(out);
    keys_ = {*model::ring_lwe_public_key(set, {pair.public_key, set.public_key_bytes()}),
             pair.secret_key};
  }

  const layout::RingLweDecapsShared& keys() const { return keys_; }

  Batch keygen(uint32_t count) {
    return filled<layout::RingLweSeed>(
        {layout::RingLweKeygenShared{}, count, sizeof(layout::RingLweKeyPair),
         model::ring_lwe_keygen(set_)},
        layout::kRingLweSeedBytes);
  }

  Batch encrypt(uint32_t count) {
    return filled<layout::RingLweMessage>({keys_.public_key, count, set_.ciphertext_bytes(),
                                           model::ring_lwe_encrypt(set_, keys_.public_key)},
                                          layout::kRingLweSeedBytes + set_.message_bytes());
  }

  // Of every four items, the second ends and the fourth begins with a coefficient above q.
  Batch decrypt(uint32_t count) {
    Batch batch(keys_.secret_key, count, sizeof(layout::RingLweDecrypted),
                model::ring_lwe_decrypt(set_, keys_.secret_key));
    batch.in = encrypt(count).expected();
    const size_t bytes = set_.ciphertext_bytes();
    for (size_t item = 1; item < count; item += 2) {
      std::memset(&batch.in[item * bytes + (item % 4 == 1 ? bytes - 2 : 0)], 0xff, 2);
    }
    return batch;
  }

  Batch encaps(uint32_t count) {
    return filled<layout::RingLweSeed>(
        {keys_.public_key, count, sizeof(layout::RingLweEncapsulation),
         model::ring_lwe_encaps(set_, keys_.public_key)},
        layout::kRingLweSeedBytes);
  }

  // Odd items are altered: in the first bit, the last, or by a coefficient above q.
  Batch decaps(uint32_t count) {
    Batch batch(keys_, count, sizeof(layout::RingLweSeed), model::ring_lwe_decaps(set_, keys_));
    Aligned sent = encaps(count).expected();
    for (uint32_t item = 0; item < count; ++item) {
      auto& ciphertext = record_at<layout::RingLweEncapsulation>(sent, item).ciphertext;
      if (item % 6 == 1) ciphertext.blocks[0][0] ^= 1;
      if (item % 6 == 3) ciphertext.blocks[7][layout::kRingLweMaxBlockBytes - 1] ^= 0x80;
      if (item % 6 == 5) std::memset(ciphertext.blocks[4], 0xff, 2);
      append(batch.in, ciphertext);
    }
    return batch;
  }

 private:
  template <typename Record>
  Batch filled(Batch batch, size_t random_bytes) {
    batch.in.resize(batch.count * sizeof(Record));
    for (size_t at = 0; at < batch.in.size(); at += sizeof(Record)) {
      randomize(&batch.in[at], random_bytes, random_);
    }
    return batch;
  }

  RingLweSet set_;
  Random random_;
  layout::RingLweDecapsShared keys_{};
};

// Batches of 0, 1 and `most` items, each under another key.
inline std::vector<Batch> ring_lwe_batches(const char* set, Batch (RingLweBatches::*make)(uint32_t),
                                           uint32_t most) {
  return batches_of({0, 1, most}, [&](uint32_t count) {
    return (RingLweBatches(ring_lwe_set(set), count).*make)(count);
  });
}

}  // namespace pqaccel::bench
