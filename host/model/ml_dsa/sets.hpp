#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/interface/ml_dsa_layout.hpp"

namespace pqaccel {

// A parameter set of FIPS 204, with its names.
struct MlDsaSet {
  std::string_view name;
  uint32_t k, l, eta, tau, beta, gamma1, gamma2, high_parts, omega;
  uint32_t eta_bits, z_bits, high_bits;
  uint32_t reciprocal;  // 2^34 / (2 * gamma2), rounded up
  uint32_t commitment_bytes, public_key_bytes, secret_key_bytes, signature_bytes;
  uint32_t oid_arc, claimed_bits, classical_bits, quantum_bits;
};

const std::vector<MlDsaSet>& ml_dsa_sets();

// Throws std::out_of_range for an unknown name.
const MlDsaSet& ml_dsa_set(std::string_view name);

}  // namespace pqaccel
