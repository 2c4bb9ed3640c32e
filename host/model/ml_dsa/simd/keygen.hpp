// ML-DSA key generation (algorithm 6). Keccak lanes hold different keys for the first and last
// hashes, and different polynomials of one key in between.
#pragma once

#include "host/model/ml_dsa/simd/ml_dsa.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {

struct KeyOrder {
  const uint8_t* source;  // a seed, or an expanded key whose rho, K, s1 and s2 are taken
  bool is_seed;
  Poly* matrix;     // gets A
  uint8_t* out;     // gets key generation's output record
  uint32_t faults;  // becomes all ones if s1 or s2 is out of range, else zero
};

// Where the secret key is in that record.
PQACCEL_INLINE size_t secret_key_at(const MlDsaSet& set) {
  return (set.public_key_bytes + layout::kWordBytes - 1) / layout::kWordBytes * layout::kWordBytes;
}

// It holds secrets, so keep it in a Scratch.
class KeyMaker {
 public:
  // At most kLanes64 orders.
  void make(const MlDsaPlan& plan, KeyOrder* orders, size_t count);

 private:
  struct Seeds {
    uint8_t rho[kSeedBytes], noise[2 * kSeedBytes], key[kSeedBytes];
  };

  static constexpr size_t kBlockWords = kShake256.rate / 8;

  size_t take(uint32_t limit, const uint8_t* block, int16_t* fields, size_t filled);
  void sample_secrets(const MlDsaSet& set, const uint8_t* seed);
  uint32_t read_secrets(const MlDsaSet& set, const uint8_t* secret_key);
  HashJob write_keys(const MlDsaPlan& plan, const uint8_t* rho, const uint8_t* key,
                     const KeyOrder& order);

  alignas(64) Poly s1_[kMaxL], t1_[kMaxK], t0_[kMaxK];
  int16_t fields_[kMaxL + kMaxK][kN + 32];  // eta - s, as the key holds it; take may pass kN
  BytePoly narrow_[kMaxL + kMaxK];
  uint8_t nibbles_[kBlockWords][16];
  uint16_t accepted_[kBlockWords];  // a bit for each of them
  uint8_t blocks_[kLanes64][kShake256.rate];
  NumberedSeed<kSeedBytes> inputs_[kLanes64];
  NumberedSeed<2 * kSeedBytes> noise_[kLanes64];
  Seeds seeds_[kLanes64];
  MatrixSampler sampler_;
  Sponges sponges_;
};

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
