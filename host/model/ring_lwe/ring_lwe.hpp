// Ring-LWE's parameter sets, and the functions of its kernels.
#pragma once

#include <optional>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "kernels/interface/ring_lwe_layout.hpp"

namespace pqaccel {

struct RingLweSet {
  std::string_view name;
  uint32_t n, q, q_bits, psi, norm_cap, cdt_entries;
  uint32_t claimed_bits, classical_bits, quantum_bits;
  double sigma;
  bool has_kem;
  uint64_t cdt[63];  // zero past cdt_entries

  size_t message_bytes() const { return n / 8; }
  size_t ciphertext_bytes() const { return 2 * n * q_bits / 8; }
  size_t public_key_bytes() const { return layout::kRingLweSeedBytes + n * q_bits / 8; }
};

const std::vector<RingLweSet>& ring_lwe_sets();

// Throws std::out_of_range for an unknown name.
const RingLweSet& ring_lwe_set(std::string_view name);

namespace model {

RecordFunction ring_lwe_keygen(const RingLweSet& set);
RecordFunction ring_lwe_encrypt(const RingLweSet& set, const layout::RingLwePublicKey& key);
RecordFunction ring_lwe_decrypt(const RingLweSet& set, const layout::RingLweSecretKey& key);

// For a set that has the KEM.
RecordFunction ring_lwe_encaps(const RingLweSet& set, const layout::RingLwePublicKey& key);
RecordFunction ring_lwe_decaps(const RingLweSet& set, const layout::RingLweDecapsShared& keys);

// Expands and hashes a public key. Empty if its length is wrong or a coefficient is not below q.
std::optional<layout::RingLwePublicKey> ring_lwe_public_key(const RingLweSet& set, ByteView bytes);

}  // namespace model
}  // namespace pqaccel
