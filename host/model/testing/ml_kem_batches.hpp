// Seeded inputs for the ML-KEM kernels, with the model's function for them.
#pragma once

#include "host/model/ml_kem/ml_kem.hpp"
#include "host/model/sha3.hpp"
#include "host/model/testing/batches.hpp"

namespace pqaccel::bench {

enum class KemKeys { kShared, kPerItem };

// With a key per item, this item's key fails its input check.
constexpr uint32_t kKemBadKeyItem = 4;

// Its input records start as zero.
inline Batch ml_kem_batch(const model::MlKemKernel& kernel, uint32_t count) {
  Batch batch(uint8_t{0}, count, kernel.out_bytes, kernel.function);
  batch.shared = kernel.shared;
  batch.in.resize(count * kernel.in_bytes);
  return batch;
}

inline Batch ml_kem_keygen_batch(const MlKemSet& set, uint32_t count) {
  Random random(1);
  Batch batch = ml_kem_batch(model::ml_kem_keygen(set), count);
  randomize(batch.in.data(), batch.in.size(), random);
  return batch;
}

inline void renew_key_digest(const MlKemSet& set, uint8_t* dk) {
  const uint32_t chunk_bytes = layout::padded_bytes(set.mode.ek_bytes());
  Aligned in, out(sizeof(layout::Sha3Output) + 64);
  append(in, layout::Sha3Input{136, set.mode.ek_bytes(), layout::kSha3Suffix, {}, {}});
  uint8_t* ek = dk + set.mode.vector_bytes();
  in.insert(in.end(), ek, ek + set.mode.ek_bytes());
  in.resize(sizeof(layout::Sha3Input) + chunk_bytes);
  model::sha3({chunk_bytes, 64, {}})(in.data(), out.data(), 1);
  std::copy_n(&out[sizeof(layout::Sha3Output)], 32, ek + set.mode.ek_bytes());
}

// Makes another key pair with the same matrix: s and t times a small factor, and a new z.
inline void change_key_secrets(const MlKemSet& set, uint8_t* dk, uint32_t factor, Random& random) {
  for (size_t at = 0; at < 2 * set.mode.vector_bytes(); at += 3) {
    uint32_t pair = 0;
    std::memcpy(&pair, dk + at, 3);
    pair = (pair & 0xfff) * factor % layout::kMlKemQ | (pair >> 12) * factor % layout::kMlKemQ
                                                           << 12;
    std::memcpy(dk + at, &pair, 3);
  }
  renew_key_digest(set, dk);
  randomize(dk + set.mode.dk_bytes() - layout::kMlKemSeedBytes, layout::kMlKemSeedBytes, random);
}

// The key pairs of a batch. Their matrices are the same for every `secret`.
class KemKeyPairs {
 public:
  KemKeyPairs(const MlKemSet& set, KemKeys keys, uint32_t count, uint64_t secret = 0)
      : mode_(set.mode),
        step_(keys == KemKeys::kPerItem ? layout::padded_bytes(mode_.dk_bytes()) : 0),
        dks_(ml_kem_keygen_batch(set, step_ != 0 ? std::max(count, 1U) : 1).expected()) {
    if (secret == 0) return;
    Random random(secret);
    for (size_t at = 0; at < dks_.size(); at += layout::padded_bytes(mode_.dk_bytes())) {
      change_key_secrets(set, &dks_[at], secret % 2 != 0 ? layout::kMlKemQ - 1 : 2, random);
    }
  }

  ByteView dk(size_t item) const { return {&dks_[item * step_], mode_.dk_bytes()}; }
  ByteView ek(size_t item) const { return dk(item).slice(mode_.vector_bytes(), mode_.ek_bytes()); }

 private:
  layout::MlKemMode mode_;
  size_t step_;
  Aligned dks_;
};

inline Batch ml_kem_encaps_batch(const MlKemSet& set, KemKeys keys, uint32_t count,
                                 uint64_t secret = 0) {
  const bool per_item = keys == KemKeys::kPerItem;
  const KemKeyPairs pairs(set, keys, count, secret);
  const model::MlKemKernel kernel = model::ml_kem_encaps(set, per_item ? ByteView() : pairs.ek(0));
  Random random(secret);
  Batch batch = ml_kem_batch(kernel, count);
  for (uint32_t item = 0; item < count; ++item) {
    uint8_t* record = &batch.in[item * kernel.in_bytes];
    const ByteView ek = per_item ? pairs.ek(item) : ByteView();
    randomize(std::copy(ek.begin(), ek.end(), record), layout::kMlKemSeedBytes, random);
    if (per_item && item == kKemBadKeyItem) record[set.mode.vector_bytes() - 1] = 0xff;
  }
  return batch;
}

// Where item + secret is odd, a bit is flipped in the ciphertext's first byte or its last.
inline Batch ml_kem_decaps_batch(const MlKemSet& set, KemKeys keys, uint32_t count,
                                 uint64_t secret = 0) {
  const bool per_item = keys == KemKeys::kPerItem;
  const KemKeyPairs pairs(set, keys, count, secret);
  const model::MlKemKernel kernel = model::ml_kem_decaps(set, per_item ? ByteView() : pairs.dk(0));
  const Batch sending = ml_kem_encaps_batch(set, keys, count, secret);
  const Aligned sent = sending.expected();
  const size_t bytes = set.mode.ciphertext_bytes();
  Batch batch = ml_kem_batch(kernel, count);
  for (uint32_t item = 0; item < count; ++item) {
    const ByteView dk = per_item ? pairs.dk(item) : ByteView();
    uint8_t* ciphertext = std::copy(dk.begin(), dk.end(), &batch.in[item * kernel.in_bytes]);
    std::copy_n(&sent[item * sending.out_record_bytes], bytes, ciphertext);
    if ((item + secret) % 2 != 0) ciphertext[item % 4 == 1 ? 0 : bytes - 1] ^= 1;
    if (per_item && item == kKemBadKeyItem) *(ciphertext - layout::kMlKemSeedBytes - 1) ^= 1;
  }
  return batch;
}

// Every set, with a shared key and with a key per item, for an empty, a single and a longer batch.
template <typename Make>
std::vector<Batch> ml_kem_keyed_batches(Make make) {
  std::vector<Batch> batches;
  for (const MlKemSet& set : kMlKemSets) {
    for (const uint32_t count : {0, 1, 9}) {
      batches.push_back(make(set, KemKeys::kShared, count, 0));
      batches.push_back(make(set, KemKeys::kPerItem, count, 0));
    }
  }
  return batches;
}

}  // namespace pqaccel::bench
