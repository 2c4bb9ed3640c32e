// ML-KEM (FIPS 203), on the records of kernels/interface/ml_kem_layout.hpp.
#pragma once

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "kernels/interface/ml_kem_layout.hpp"

namespace pqaccel {

struct MlKemSet {
  std::string_view name;
  layout::MlKemMode mode;
  uint8_t oid_arc;
  unsigned claimed_bits, classical_bits, quantum_bits;
};

inline constexpr MlKemSet kMlKemSets[] = {
#include "generated/ml_kem_rows.inc"
};

// Throws std::out_of_range for an unknown name.
const MlKemSet& ml_kem_set(std::string_view name);

namespace model {

// A kernel's shared block, the sizes of its records, and what it computes.
struct MlKemKernel {
  SecretBytes shared;
  size_t in_bytes, out_bytes;
  RecordFunction function;
  bool key_is_valid;  // if it was given one
};

MlKemKernel ml_kem_keygen(const MlKemSet& set);

// A key has the set's length, and is expanded once. If it is empty, each record brings its own.
MlKemKernel ml_kem_encaps(const MlKemSet& set, ByteView ek);
MlKemKernel ml_kem_decaps(const MlKemSet& set, ByteView dk);

// Here a key is also invalid if it is not reduced or does not decrypt what its public key encrypts.
// The matrix is expanded once for both jobs. No kernel tries the keys that records bring.
MlKemKernel ml_kem_decaps_trying_keys(const MlKemSet& set, ByteView dk = {});

// The modulus check and the hash check (sections 7.2 and 7.3), on a key of the set's length.
bool ml_kem_ek_is_reduced(const MlKemSet& set, ByteView ek);
bool ml_kem_dk_has_its_digest(const MlKemSet& set, ByteView dk);

// The modulus check on both of a secret key's vectors, which reveals only its result.
bool ml_kem_dk_is_reduced(const MlKemSet& set, ByteView dk);

}  // namespace model
}  // namespace pqaccel
