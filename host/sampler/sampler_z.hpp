// Falcon's SamplerZ on given octets, for known answers. It has the arithmetic of the `falcon`
// sampler, but consumes octets as the specification says, and so is not constant-time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/run/executor.hpp"

namespace pqaccel {

constexpr double kNarrowestFalcon = 1.2;

struct SamplerZCase {
  double mu, sigma, sigmin;
  Bytes octets;
};

struct SamplerZResult {
  int32_t z;
  size_t octets_used;
};

// Why sampler_z cannot take the case, or nothing.
std::string sampler_z_misfit(const SamplerZCase& input);

// On a backend of the family kSamplerFamily. A result is empty if the octets ran out first. A case
// that does not fit is an InputError.
std::vector<std::optional<SamplerZResult>> sampler_z(Executor& executor,
                                                     const std::vector<SamplerZCase>& cases);

}  // namespace pqaccel
