// ML-DSA key generation (algorithm 6). The Keccak lanes hold one key's polynomials, and the hash of
// as much of its public key as is known.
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
  // At most kLanes64 orders. It leaves the queue empty.
  void make(HashQueue& queue, const MlDsaPlan& plan, KeyOrder* orders, size_t count);

 private:
  struct Seeds {
    uint8_t rho[kSeedBytes], noise[2 * kSeedBytes], key[kSeedBytes];
  };

  uint32_t read_secrets(const MlDsaSet& set, const uint8_t* secret_key);
  void write_secrets(const MlDsaPlan& plan, const KeyOrder& order);
  void write_row(HashQueue& queue, const MlDsaPlan& plan, const KeyOrder& order, size_t row);
  void queue_secrets(HashQueue& queue, const MlDsaSet& set, const Seeds& seeds);
  void write_keys(HashQueue& queue, const MlDsaPlan& plan, const Seeds& seeds,
                  const KeyOrder& order, bool is_last);

  alignas(64) Poly s1_[kMaxL], t1_, t0_;
  int16_t fields_[kMaxL + kMaxK][kN + 32];  // eta - s, as the key holds it; sampling may pass kN
  BytePoly narrow_[kMaxL + kMaxK];
  Seeds seeds_[kLanes64];
  PartialHash digest_;
};

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
