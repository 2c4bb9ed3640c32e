// Records of the Ring-LWE kernels; docs/lwe.md defines their contents. A set with n below
// kRingLweMaxN uses the front of a field and leaves the rest zero. A raw ciphertext is a record of
// its own exact size, which is a whole number of words.
#pragma once

#include <cstdint>

#include "kernels/interface/hash_domain.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {
namespace layout {

constexpr unsigned kRingLweMaxN = 512;
constexpr unsigned kRingLweMaxBlockBytes = 2 * kRingLweMaxN * 14 / 8;
constexpr unsigned kRingLweSeedBytes = 32;
constexpr unsigned kRingLweMaxDraws = 64;
constexpr unsigned kRingLweKemBlocks = 8;

enum RingLweTag : uint8_t {
  kRingLweTagSeeds = 0,
  kRingLweTagRing = 1,
  kRingLweTagKeyNoise = 2,
  kRingLweTagBlockNoise = 3,
  kRingLweTagPublicKey = 4,
  kRingLweTagKemSeeds = 5,
  kRingLweTagKemNoise = 6,
  kRingLweTagRejection = 7,
};

// The first eight bytes of every SHAKE256 input.
constexpr uint64_t ring_lwe_domain(RingLweTag tag, uint32_t index, uint32_t q) {
  return hash_domain(tag, index, q);
}

struct RingLwePublicKey {
  uint16_t a_and_p[kRingLweMaxN][2];  // spectra
  uint8_t digest[32];
  uint8_t padding[32];
};

struct RingLweSecretKey {
  uint32_t r2[kRingLweMaxN];  // its spectrum
  uint8_t rejection_key[32];
  uint8_t padding[32];
};

// A secret key, the m of an encapsulation, or a shared secret.
struct RingLweSeed {
  uint8_t bytes[kRingLweSeedBytes];
  uint8_t padding[32];
};

// Key generation: RingLweSeed to RingLweKeyPair.
struct RingLweKeygenShared {
  uint8_t padding[64];
};

// kOk, or kGaveUp with both keys zero.
struct RingLweKeyPair {
  uint8_t public_key[64 + kRingLweMaxBlockBytes / 2];
  RingLweSecretKey secret_key;
  StatusWord result;
};

// Encryption, which shares a RingLwePublicKey: RingLweMessage to a raw ciphertext.
struct RingLweMessage {
  uint8_t coins[kRingLweSeedBytes];
  uint8_t bytes[kRingLweMaxN / 8];
  uint8_t padding[32];
};

// Decryption, which shares a RingLweSecretKey: a raw ciphertext to this. kOk, or kInvalid with the
// bytes zero if a coefficient is not below q.
struct RingLweDecrypted {
  uint8_t bytes[kRingLweMaxN / 8];
  StatusWord result;
};

struct RingLweKemCiphertext {
  uint8_t blocks[kRingLweKemBlocks][kRingLweMaxBlockBytes];
};

// Encapsulation, which shares a RingLwePublicKey: RingLweSeed to this.
struct RingLweEncapsulation {
  RingLweKemCiphertext ciphertext;
  RingLweSeed secret;
};

// Decapsulation: RingLweKemCiphertext to RingLweSeed.
struct RingLweDecapsShared {
  RingLwePublicKey public_key;
  RingLweSecretKey secret_key;
};

}  // namespace layout
}  // namespace pqaccel
