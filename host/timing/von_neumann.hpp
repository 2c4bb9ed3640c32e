// Sun's Algorithm 3, which accepts with probability exp(-x) and needs no multiplication.
//
// IT LEAKS, and is here only as a baseline. Its time alone is independent of x, but its time given
// that it accepted is not, and a rejection sampler shows which trial accepted.
#pragma once

#include <cstdint>

#include "generated/rejection_constants.hpp"

namespace pqaccel::timing {

struct LeakyVerdict {
  bool accepted;
  unsigned steps;  // of the loop
};

// x < 44, in Q56. `next` gives uniform 64-bit words.
template <typename Source>
LeakyVerdict leaky_bernoulli_exp(uint64_t x, Source& next) {
  constexpr uint64_t kStart = uint64_t{178} << 56;  // the paper's t, just above ln 2
  const uint64_t halvings = x / constants::kLn2;
  const uint64_t rest = x % constants::kLn2 << 8;
  const bool survives = (next() & ((uint64_t{1} << halvings) - 1)) == 0;
  uint64_t uniform = next();
  const bool above = rest < uniform;
  unsigned steps = 0;
  for (uint64_t last = kStart; last > uniform; ++steps) {
    last = uniform;
    uniform = next();
  }
  const bool even = steps % 2 == 0;
  return {static_cast<bool>(survives & (above | even)), steps};
}

}  // namespace pqaccel::timing
