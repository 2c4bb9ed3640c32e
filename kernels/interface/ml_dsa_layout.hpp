// Records of the ML-DSA kernels. Keys and signatures are in the encodings of FIPS 204, each
// followed by zeros up to a whole word.
//
//   operation   input record                             output record
//   keygen      MlDsaSeed                                public key, expanded secret key
//   sign        [expanded secret key], MlDsaMessage      signature, MlDsaResult
//   verify      [public key], MlDsaMessage, signature    StatusWord: kOk or kInvalid
//
// The key in brackets is in every record if the shared block says so, and otherwise ends that
// block.
#pragma once

#include <cstdint>

#include "generated/ml_dsa_types.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {
namespace layout {

constexpr unsigned kMlDsaShortMessageBytes = 448;

// Each loop passes its bound with probability below 2^-256.
constexpr unsigned kMlDsaMaxAttempts = 821;
constexpr unsigned kMlDsaMaxUniformBytes = 894;    // for an entry of A
constexpr unsigned kMlDsaMaxSecretBytes = 481;     // for a polynomial of s1 or s2
constexpr unsigned kMlDsaMaxChallengeBytes = 221;  // for c

struct MlDsaShared {
  uint32_t k;             // 4, 6 or 8, which names the parameter set
  uint32_t key_per_item;  // 0 or 1; key generation ignores it
  uint8_t padding[56];
};

struct MlDsaSeed {
  uint8_t seed[32];
  uint8_t padding[32];
};

struct MlDsaMessage {
  uint32_t length;     // at most kMlDsaShortMessageBytes; the bytes past it are zero
  uint32_t is_digest;  // 0: `bytes` is M'; 1: it starts with the 64 bytes of mu
  uint8_t padding[24];
  uint8_t coins[32];  // rnd, for signing only
  uint8_t bytes[kMlDsaShortMessageBytes];
};

struct MlDsaResult {
  uint32_t status;  // kOk, or kGaveUp with the signature zero
  uint32_t attempts;
  uint8_t padding[56];
};

}  // namespace layout
}  // namespace pqaccel
