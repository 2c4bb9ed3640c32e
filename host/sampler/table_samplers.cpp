// The rows of the table samplers, and of the binomial one.
#include <map>

#include "host/base/text.hpp"
#include "host/sampler/gaussian_table.hpp"
#include "host/sampler/sampler.hpp"

namespace pqaccel {
namespace {

std::string table_misfit(const SampleRequest& request) {
  const int64_t bits = request.precision.value_or(64);
  if (bits != 64 && bits != 128) return join("takes a precision of 64 or 128 bits, not ", bits);
  const std::string reason =
      sigma_misfit(request.sigma.value_or(0), kMinTableSigma, kMaxTableSigma);
  return reason.empty() ? integer_center_misfit(request) : reason;
}

std::unique_ptr<SamplePlan> plan_of(std::string_view kernel, layout::SamplerHeader& header,
                                    const model::SamplerProgram& program) {
  auto plan = std::make_unique<SamplePlan>();
  plan->job = sampler_job(std::string(kernel), header, program.parameters);
  plan->job.model = program.model;
  return plan;
}

SampleRequest table_example(double sigma, int64_t precision, double center) {
  SampleRequest request;
  request.sigma = sigma;
  request.precision = precision;
  request.center = center;
  return request;
}

// A table takes far longer to compute than a block of samples. Widths are public here.
const model::Convolution& recent_table(double sigma, unsigned bits) {
  constexpr size_t kKeptTables = 64;
  thread_local std::map<std::pair<double, unsigned>, model::Convolution> tables;
  if (const auto found = tables.find({sigma, bits}); found != tables.end()) return found->second;
  if (tables.size() == kKeptTables) tables.clear();
  return tables.emplace(std::pair(sigma, bits), gaussian_table(sigma, bits)).first->second;
}

using TableMethod = model::SamplerProgram (*)(layout::SamplerHeader&, const model::Convolution&);

Sampler table_sampler(std::string_view name, std::string_view kernel, Hides hides, unsigned rank,
                      TableMethod method) {
  const auto plan = [kernel, method](const SampleRequest& request, layout::SamplerHeader& header) {
    model::Convolution convolution =
        recent_table(request.sigma.value_or(0), request.precision.value_or(64));
    convolution.center = static_cast<int32_t>(request.center.value_or(0));
    return plan_of(kernel, header, method(header, convolution));
  };
  return {
      name,
      kernel,
      kSigmaOption | kCenterOption | kPrecisionOption,
      kSigmaOption,
      hides,
      rank,
      table_misfit,
      plan,
      {table_example(3.33, 64, 0), table_example(215, 64, -7), table_example(10000, 128, 1000)}};
}

std::string binomial_misfit(const SampleRequest& request) {
  const int64_t eta = request.eta.value_or(0);
  if (eta < 1 || eta > layout::kMaxEta) {
    return join("takes an eta from 1 to ", layout::kMaxEta, ", not ", eta);
  }
  return integer_center_misfit(request);
}

std::unique_ptr<SamplePlan> plan_binomial(const SampleRequest& request,
                                          layout::SamplerHeader& header) {
  const auto center = static_cast<int32_t>(request.center.value_or(0));
  return plan_of("binomial", header,
                 model::binomial_sampler(header, request.eta.value_or(1), center));
}

SampleRequest binomial_example(int64_t eta) {
  SampleRequest request;
  request.eta = eta;
  return request;
}

}  // namespace

void add_table_samplers(SamplerList& samplers) {
  samplers.push_back(table_sampler("cdt", "cdt", Hides::kCenter, 10, model::cdt_sampler));
  samplers.push_back(
      table_sampler("knuth-yao", "knuth_yao", Hides::kCenter, 11, model::knuth_yao_sampler));
  samplers.push_back(table_sampler("knuth-yao-shuffle", "knuth_yao_shuffle", Hides::kNothing, 0,
                                   model::shuffled_sampler));
  samplers.push_back(
      {"binomial",
       "binomial",
       kEtaOption | kCenterOption,
       kEtaOption,
       Hides::kCenter,
       12,
       binomial_misfit,
       plan_binomial,
       {binomial_example(2), binomial_example(8), binomial_example(11), binomial_example(32)}});
}

}  // namespace pqaccel
