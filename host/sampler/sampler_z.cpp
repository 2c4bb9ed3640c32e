#include "host/sampler/sampler_z.hpp"

#include <cmath>

#include "generated/rejection_constants.hpp"
#include "host/base/text.hpp"
#include "host/model/samplers/rejection_samplers.hpp"
#include "host/sampler/sampler.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {

std::string sampler_z_misfit(const SamplerZCase& input) {
  if (!(std::abs(input.mu) <= kMaxCenter)) {
    return join("takes a mu from ", shortest(-kMaxCenter), " to ", shortest(kMaxCenter), ", not ",
                shortest(input.mu));
  }
  if (!(input.sigmin >= kNarrowestFalcon)) {
    return join("takes a sigmin of at least ", shortest(kNarrowestFalcon), ", not ",
                shortest(input.sigmin));
  }
  if (input.octets.size() > layout::kMaxSamplerZOctets) {
    return join("takes at most ", layout::kMaxSamplerZOctets, " octets, not ", input.octets.size());
  }
  return sigma_misfit(input.sigma, input.sigmin, constants::kFalconSigmaMax);
}

std::vector<std::optional<SamplerZResult>> sampler_z(Executor& executor,
                                                     const std::vector<SamplerZCase>& cases) {
  for (size_t i = 0; i < cases.size(); ++i) {
    const std::string reason = sampler_z_misfit(cases[i]);
    if (!reason.empty()) throw InputError(join("case ", i + 1, ": SamplerZ ", reason));
  }
  Job job;
  job.kernel = "sampler_z";
  job.shared.resize(layout::kWordBytes);
  job.in_bytes = sizeof(layout::SamplerZInput);
  job.out_bytes = sizeof(layout::SamplerZOutput);
  job.work = 2000;
  job.model = model::sampler_z();

  std::vector<std::optional<SamplerZResult>> results(cases.size());
  const auto pack = [&](size_t i, uint8_t* record) {
    auto& input = *reinterpret_cast<layout::SamplerZInput*>(record);
    input.aim = {model::split_center(cases[i].mu).fraction, model::width_bits(cases[i].sigma)};
    input.least_width = model::hiding_for(model::RejectionMethod::kFalcon, cases[i].sigmin);
    input.length = cases[i].octets.size();
    std::copy(cases[i].octets.begin(), cases[i].octets.end(), input.octets);
  };
  const auto unpack = [&](size_t i, const uint8_t* record) {
    const auto& output = *reinterpret_cast<const layout::SamplerZOutput*>(record);
    if (output.status != layout::kOk) return;
    results[i] = {model::split_center(cases[i].mu).floor + output.z, output.used};
  };
  executor.run(job, cases.size(), pack, unpack);
  return results;
}

}  // namespace pqaccel
