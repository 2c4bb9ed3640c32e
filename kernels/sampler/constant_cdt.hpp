// A short CDT that is known at compile time: a comparator of a few LUTs for each entry, and no RAM.
#pragma once

#include "kernels/hls/portability.hpp"

namespace pqaccel {
namespace kernel {

// The cycles that it takes: two to compare 64 bits, and one to combine the results.
constexpr unsigned kConstantCdtDepth = 3;

// The number of the Set's entries that `uniform` exceeds. It exceeds all up to some entry and none
// after it, so the XORs of neighbouring counts cancel down to that number, with no adder.
template <typename Set>
PQ_INLINE uint32_t constant_cdt_magnitude(uint64_t uniform) {
  uint32_t magnitude = 0;
  PQ_UNROLLED for (uint32_t entry = 0; entry < Set::kCdtEntries; ++entry) {
    magnitude ^= uniform > Set::cdt(entry) ? entry ^ (entry + 1) : 0;
  }
  return magnitude;
}

}  // namespace kernel
}  // namespace pqaccel
