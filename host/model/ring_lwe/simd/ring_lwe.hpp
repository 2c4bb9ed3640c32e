// What Ring-LWE's operations share (docs/lwe.md). The classes hold secrets: keep each in a
// Scratch.
#pragma once

#include "host/model/ring_lwe/routines.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/keccak.hpp"
#include "host/model/simd/modular.hpp"
#include "host/model/simd/packing.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ring_lwe {

constexpr size_t kMaxN = layout::kRingLweMaxN;
constexpr size_t kSeedBytes = layout::kRingLweSeedBytes;
constexpr size_t kGroup = 8;  // blocks or items at a time, which fills any unit's sponges

using Poly = uint32_t[kMaxN];

PQACCEL_INLINE size_t packed_bytes(const RingLwePlan& plan) { return plan.n * plan.q_bits / 8; }

// Any x, to [0, q).
PQACCEL_INLINE U32 residue(const RingLwePlan& plan, U32 x) {
  const U32 q = splat(plan.q);
  return reduce_once(multiply(x, plan.one, q), q);
}

// In place, from [0, 4q) to [0, 4q), in the order of the records.
void to_spectrum(const RingLwePlan& plan, uint32_t* poly);

// H(tag, index, data), where the data has at most 96 bytes.
struct Hash {
  layout::RingLweTag tag;
  uint32_t index;
  const uint8_t* data;
  size_t data_bytes;
  void* out;
};

class Hasher {
 public:
  void hash(const RingLwePlan& plan, const Hash* hashes, size_t count, size_t out_bytes);

  // Each `out` is a Poly, and gets q plus each coefficient.
  void draw_noise(const RingLwePlan& plan, const Hash* hashes, size_t count);

  Sponges sponges;

 private:
  alignas(64) uint8_t streams_[kLanes64][kMaxN / 8 + 8 * kMaxN];
  uint8_t inputs_[kLanes64][8 + 96];
};

struct Block {
  Hash noise;  // of e1; the next two indices give e2 and e3, and `out` takes the ciphertext
  const uint8_t* message;
};

class Encryptor {
 public:
  // count <= kGroup.
  void encrypt(const RingLwePlan& plan, const Block* blocks, size_t count);

  Hasher hasher;

 private:
  alignas(64) Poly noise_[kGroup][3];
};

class Decryptor {
 public:
  // Leaves c1 * r2 + c2 in `w`, in [0, q). Returns all ones if a coefficient was not below q.
  uint32_t unmask(const RingLwePlan& plan, const uint8_t* ciphertext);

  alignas(64) Poly w;

 private:
  uint32_t coefficients_[2 * kMaxN];
  uint8_t padded_[layout::kRingLweMaxBlockBytes + kUnpackSlack];
};

bool expand_public_key(const RingLwePlan& plan, const uint8_t* bytes,
                       layout::RingLwePublicKey& key);
void keygen(const RingLwePlan& plan, const layout::RingLweSeed* in, layout::RingLweKeyPair* out,
            size_t count);
void encaps(const RingLwePlan& plan, const layout::RingLweSeed* in,
            layout::RingLweEncapsulation* out, size_t count);
void decaps(const RingLwePlan& plan, const layout::RingLweKemCiphertext* in,
            layout::RingLweSeed* out, size_t count);

}  // namespace pqaccel::model::PQACCEL_UNIT::ring_lwe
