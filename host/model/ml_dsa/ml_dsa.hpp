// ML-DSA (FIPS 204) on the records of kernels/interface/ml_dsa_layout.hpp.
#pragma once

#include <array>
#include <optional>

#include "host/base/bytes.hpp"
#include "host/model/ml_dsa/sets.hpp"
#include "host/model/model.hpp"

namespace pqaccel::model {

// All that a launch of one kernel needs, but for its records.
struct MlDsaLaunch {
  SecretBytes shared;
  size_t key_bytes;  // at the front of each input record
  size_t in_bytes, out_bytes;
  RecordFunction function;
  std::array<uint8_t, 64> key_digest;  // tr, if it was given a key
};

// A key has the set's length, and a secret one is expanded and sound. With an empty one, each
// record brings its own.
MlDsaLaunch ml_dsa_keygen(const MlDsaSet& set);
MlDsaLaunch ml_dsa_sign(const MlDsaSet& set, ByteView secret_key);
MlDsaLaunch ml_dsa_verify(const MlDsaSet& set, ByteView public_key);

// ml_dsa_sign for a seed or an unchecked expanded key, with one matrix for both jobs. Empty if
// ml_dsa_public_key would refuse the key.
std::optional<MlDsaLaunch> ml_dsa_sign_checking(const MlDsaSet& set, ByteView key);

// Signing for the CPU alone, with no kernel to match. Each record brings an unchecked key: a seed
// if the last of its key_bytes is 1, else an expanded key, whose status is kInvalid if
// ml_dsa_public_key would refuse it. Making or checking a key shares its matrix with signing.
MlDsaLaunch ml_dsa_sign_with_raw_keys(const MlDsaSet& set);

// The public key of an expanded secret key of the right length. Throws an InputError if s1 or s2 is
// out of range, or if t0 or tr is not what they give.
Bytes ml_dsa_public_key(const MlDsaSet& set, ByteView secret_key);

// tr, the digest of the public key, within an expanded secret key.
ByteView ml_dsa_key_digest(ByteView secret_key);

}  // namespace pqaccel::model
