#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/interface/lwe_layout.hpp"

namespace pqaccel {

// A parameter set of standard LWE encryption.
struct LweSet {
  static constexpr uint32_t kMaxN = 320;

  std::string_view name;
  uint32_t n;  // a multiple of 64
  double sigma;
  uint32_t claimed_bits, classical_bits, quantum_bits;
  uint32_t cdt_entries;
  uint64_t cdt[64];
};

const std::vector<LweSet>& lwe_sets();

// Throws std::out_of_range for an unknown name.
const LweSet& lwe_set(std::string_view name);

}  // namespace pqaccel
