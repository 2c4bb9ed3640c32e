#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/interface/tesla_layout.hpp"

namespace pqaccel {

// A Ring-TESLA parameter set, with the thesis's names for its bounds.
struct TeslaSet {
  std::string_view name;
  uint32_t q, q_bits, sigma, omega, d, L, B, U, z_bits, cdt_entries;
  uint32_t psi;  // of order 1024
  uint32_t claimed_bits, classical_bits, quantum_bits;
  double mean_attempts;  // in a signature
  layout::TeslaRing ring;
  uint64_t cdt[layout::kTeslaCdtEntries];  // zero past cdt_entries

  size_t z_bytes() const { return layout::kTeslaN * z_bits / 8; }
  size_t signature_bytes() const { return z_bytes() + 32; }
  size_t public_key_bytes() const { return 2 * layout::kTeslaN * q_bits / 8; }

  layout::TeslaKeygenShared keygen_shared() const;
};

const std::vector<const TeslaSet*>& tesla_sets();

// Throws std::out_of_range for an unknown name.
const TeslaSet& tesla_set(std::string_view name);

}  // namespace pqaccel
