#include "host/sampler/sampler.hpp"

#include <cmath>

#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "kernels/interface/launch.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {

void add_table_samplers(SamplerList& samplers);
void add_rejection_samplers(SamplerList& samplers);

namespace {

struct GivenOption {
  SampleOption option;
  std::string_view flag;  // as the command has it
  bool given;
};

std::vector<GivenOption> options_of(const SampleRequest& request) {
  return {{kSigmaOption, "--sigma", request.sigma.has_value()},
          {kCenterOption, "--center", request.center.has_value()},
          {kSigmasOption, "--sigmas", request.has_sigmas},
          {kCentersOption, "--centers", request.has_centers},
          {kSigmaMinOption, "--sigma-min", request.sigma_min.has_value()},
          {kPrecisionOption, "--precision", request.precision.has_value()},
          {kEtaOption, "--eta", request.eta.has_value()},
          {kModulusOption, "--modulus", request.modulus.has_value()},
          {kBaseOption, "--base", request.base.has_value()},
          {kSyndromesOption, "--syndromes", request.has_syndromes}};
}

void require_width(std::string_view flag, const std::optional<double>& width) {
  if (width && !(std::isfinite(*width) && *width > 0)) {
    throw InputError(
        join(spelled(flag), " must be a finite number above 0, not ", shortest(*width)));
  }
}

// What no sampler could serve.
void require_sound(const SampleRequest& request) {
  require_width("--sigma", request.sigma);
  require_width("--sigma-min", request.sigma_min);
  if (request.center && !(std::abs(*request.center) <= kMaxCenter)) {
    throw InputError(join(spelled("--center"), " must be from ", shortest(-kMaxCenter), " to ",
                          shortest(kMaxCenter), ", not ", shortest(*request.center)));
  }
  if (request.sigma && request.has_sigmas)
    throw InputError(join("give ", spelled("--sigma"), " or ",
                          spelled("--sigmas", "an array for sigma"), ", not both"));
  if (request.sigma && request.eta)
    throw InputError(join("give ", spelled("--sigma"), " or ", spelled("--eta"), ", not both"));
  if (request.center && request.has_centers) {
    throw InputError(join("give ", spelled("--center"), " or ",
                          spelled("--centers", "an array for center"), ", not both"));
  }
  if (request.has_sigmas && !request.sigma_min) {
    throw InputError(join(spelled("--sigmas", "an array for sigma"), " needs ",
                          spelled("--sigma-min"),
                          ", a public bound below every width; one taken from the widths "
                          "would reveal them"));
  }
  if (request.sigma && request.sigma_min && *request.sigma < *request.sigma_min) {
    throw InputError(join(spelled("--sigma"), " ", shortest(*request.sigma), " is below ",
                          spelled("--sigma-min"), " ", shortest(*request.sigma_min)));
  }
}

std::string option_misfit(const Sampler& sampler, const SampleRequest& request) {
  const std::vector<GivenOption> options = options_of(request);
  for (const auto& [option, flag, given] : options) {
    if (given && (sampler.takes & option) == 0) return join("takes no ", spelled(flag));
  }
  for (const auto& [option, flag, given] : options) {
    const bool stood_in_for = option == kSigmaOption && request.has_sigmas;
    if (!given && !stood_in_for && (sampler.needs & option) != 0)
      return join("needs ", spelled(flag));
  }
  return {};
}

std::string any_misfit(const Sampler& sampler, const SampleRequest& request) {
  const std::string reason = option_misfit(sampler, request);
  return reason.empty() ? sampler.misfit(request) : reason;
}

// Those that `auto` may take, best first.
std::vector<const Sampler*> auto_candidates(const SampleRequest& request) {
  const Hides needed = request.has_sigmas    ? Hides::kSigma
                       : request.has_centers ? Hides::kCenter
                                             : Hides::kSample;
  const bool on_lattice = request.has_syndromes || request.modulus;
  std::vector<const Sampler*> candidates;
  for (const Sampler& sampler : all_samplers()) {
    const bool serves = on_lattice ? (sampler.takes & kSyndromesOption) != 0 : sampler.rank != 0;
    if (serves && sampler.hides >= needed) candidates.push_back(&sampler);
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Sampler* a, const Sampler* b) { return a->rank < b->rank; });
  return candidates;
}

const Sampler* best_fit(const SampleRequest& request) {
  for (const Sampler* sampler : auto_candidates(request)) {
    if (any_misfit(*sampler, request).empty()) return sampler;
  }
  return nullptr;
}

std::string advice_on_fit(const SampleRequest& request) {
  if (const Sampler* best = best_fit(request))
    return join("; ", spelled("--sampler"), " ", best->name, " fits");
  for (const Sampler& sampler : all_samplers()) {
    if (any_misfit(sampler, request).empty()) {
      return join("; ", spelled("--sampler"), " ", sampler.name,
                  " fits, but see what its timing reveals");
    }
  }
  return {};
}

[[noreturn]] void refuse_auto(const SampleRequest& request) {
  if (!request.sigma && !request.has_sigmas && !request.eta) {
    throw InputError(join("give ", spelled("--sigma"), ", the standard deviation (or ",
                          spelled("--eta"), ", for the binomial sampler)"));
  }
  // The reasons of those that take these options, or failing that of all.
  std::string close, all;
  for (const Sampler* sampler : auto_candidates(request)) {
    const std::string reason = join("; ", sampler->name, " ", any_misfit(*sampler, request));
    all += reason;
    if (option_misfit(*sampler, request).empty()) close += reason;
  }
  throw InputError(
      join("no constant-time sampler fits", close.empty() ? all : close, advice_on_fit(request)));
}

}  // namespace

size_t SamplePlan::unpack(const uint8_t* record, const SampleRow* /*rows*/, size_t /*count*/,
                          int32_t* samples) const {
  const auto& block = *reinterpret_cast<const layout::SampleBlock*>(record);
  // Even the narrowest acceptance leaves an empty block far less likely than 2^-128.
  if (block.count == 0 || block.count > layout::kBlockTrials) {
    throw DeviceError(join("the kernel ", job.kernel, " claims ", block.count,
                           " samples in a block; run `pqaccel selftest`"));
  }
  std::memcpy(samples, block.samples, block.count * sizeof(int32_t));
  return block.count;
}

Job sampler_job(std::string kernel, layout::SamplerHeader& header, ByteView parameters) {
  using layout::kWordBytes;
  header.parameter_words = (parameters.size() + kWordBytes - 1) / kWordBytes;
  Job job;
  job.kernel = std::move(kernel);
  job.shared = secret_copy(bytes_of(header));
  append(job.shared, parameters);
  job.shared.resize(sizeof header + size_t{header.parameter_words} * kWordBytes);
  job.in_bytes = sizeof(layout::SamplerInput) + size_t{header.payload_words} * kWordBytes;
  job.out_bytes = size_t{header.output_words} * kWordBytes;
  constexpr uint64_t kWorkPerWord = 400;  // two Keccak rounds
  job.work = kWorkPerWord * header.rounds * header.width * header.length;
  return job;
}

const SamplerList& all_samplers() {
  static const SamplerList samplers = [] {
    SamplerList list;
    add_table_samplers(list);
    add_rejection_samplers(list);
    return list;
  }();
  return samplers;
}

const Sampler& choose_sampler(const SampleRequest& request) {
  std::vector<std::string_view> names;
  for (const Sampler& sampler : all_samplers()) names.push_back(sampler.name);
  names.emplace_back("auto");
  const size_t index = choose("sampler", request.sampler, names);
  require_sound(request);
  if (index == all_samplers().size()) {
    const Sampler* best = best_fit(request);
    if (best == nullptr) refuse_auto(request);
    return *best;
  }
  const Sampler& sampler = all_samplers()[index];
  const std::string reason = any_misfit(sampler, request);
  if (!reason.empty()) throw InputError(join(sampler.name, " ", reason, advice_on_fit(request)));
  return sampler;
}

std::string sigma_misfit(double sigma, double least, double most) {
  if (sigma >= least && sigma <= most) return {};
  return join("takes a sigma from ", shortest(least), " to ", shortest(most), ", not ",
              shortest(sigma));
}

std::string integer_center_misfit(const SampleRequest& request) {
  const double center = request.center.value_or(0);
  return center == std::floor(center) ? "" : "takes an integer centre, not " + shortest(center);
}

}  // namespace pqaccel
