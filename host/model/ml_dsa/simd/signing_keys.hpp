// Secret keys in the form that signing uses.
#pragma once

#include "host/model/ml_dsa/simd/keygen.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {

// The keys of records that bring their own: one for each lane, and one for each item in line.
class OwnKeys {
 public:
  OwnKeys(const MlDsaSignPlan& plan, size_t items);

  // Prepares the keys of up to kLanes64 records. Their matrices may still be in the queue.
  void line_up(HashQueue& queue, const uint8_t* records, size_t count);

  // The expanded key at a place in line, as FIPS 204 encodes it.
  const uint8_t* encoded(size_t place) const { return encoded_[place]; }

  // Moves a key to a lane, in place of that lane's last. Null if it failed its check.
  const MlDsaSigningKey* take(size_t place, size_t lane);

 private:
  static constexpr size_t kKeyPairBytes =
      kSeedBytes + kSecretsAt + packed_bytes(kMaxK, kT1Bits + kD) + packed_bytes(kMaxK + kMaxL, 4) +
      2 * layout::kWordBytes + kUnpackSlack;

  struct alignas(64) KeyPair {
    uint8_t bytes[kKeyPairBytes];
  };

  void make_and_check(HashQueue& queue, const uint8_t* records, size_t count);

  const MlDsaSignPlan& plan_;
  ScratchArray<MlDsaSigningKey> keys_;
  ScratchArray<KeyPair> made_;
  ScratchArray<KeyMaker> maker_;  // one, if the plan checks keys
  MlDsaSigningKey *in_line_[kLanes64] = {}, *in_lanes_[kLanes64] = {};
  const uint8_t* encoded_[kLanes64] = {};
  bool refused_[kLanes64] = {};
};

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
