// The rows of the rejection samplers (docs/samplers.md).
#include "host/model/samplers/rejection_samplers.hpp"

#include <cmath>

#include "generated/rejection_constants.hpp"
#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/sampler/g_lattice.hpp"
#include "host/sampler/rejection_tables.hpp"
#include "host/sampler/sampler.hpp"
#include "host/sampler/sampler_z.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

using model::RejectionMethod;

constexpr double kWidestRejection = 1 << 20;

std::unique_ptr<SamplePlan> rejection_plan(std::unique_ptr<SamplePlan> plan, std::string kernel,
                                           layout::SamplerHeader& header,
                                           const model::RejectionPlan& trials, double acceptance) {
  const model::SamplerProgram program = model::rejection_sampler(header, trials, plan->takes_rows);
  plan->job = sampler_job(std::move(kernel), header, program.parameters);
  plan->job.model = program.model;
  plan->job.work *= 2;  // the trials, and any further rounds
  plan->acceptance = plan->takes_rows ? 1 : acceptance;
  return plan;
}

// The multiple of the binary Gaussian's width that is nearest the request's, within range.
uint32_t bernoulli_multiple(const SampleRequest& request) {
  const double k = std::round(request.sigma.value_or(0) / constants::kBinarySigma);
  return static_cast<uint32_t>(std::clamp<double>(k, 1, layout::kMaxBernoulliK));
}

std::string bernoulli_width(double k) { return fixed(k * constants::kBinarySigma, 6); }

std::string bernoulli_misfit(const SampleRequest& request) {
  constexpr double kTolerance = 1e-4;
  const double sigma = request.sigma.value_or(0), k = sigma / constants::kBinarySigma;
  if (std::abs(bernoulli_multiple(request) - k) <= kTolerance * k) {
    return integer_center_misfit(request);
  }
  if (k < 1 || k > layout::kMaxBernoulliK) {
    return join("takes a sigma from ", bernoulli_width(1), " to ",
                bernoulli_width(layout::kMaxBernoulliK), ", not ", shortest(sigma));
  }
  return join("takes a sigma within 0.01% of a multiple of ", bernoulli_width(1), ", not ",
              shortest(sigma), ": the nearest are ", bernoulli_width(std::floor(k)), " and ",
              bernoulli_width(std::ceil(k)));
}

std::unique_ptr<SamplePlan> plan_bernoulli(const SampleRequest& request,
                                           layout::SamplerHeader& header) {
  const uint32_t k = bernoulli_multiple(request);
  auto plan = std::make_unique<SamplePlan>();
  plan->notice = join("bernoulli uses sigma ", bernoulli_width(k), ", the nearest that it reaches");
  const auto table = bernoulli_table(k, static_cast<int32_t>(request.center.value_or(0)));
  return rejection_plan(std::move(plan), "bernoulli", header, model::bernoulli_plan(table), 0.68);
}

std::string ziggurat_misfit(const SampleRequest& request) {
  const std::string reason = sigma_misfit(request.sigma.value_or(0), 1, kWidestRejection);
  return reason.empty() ? integer_center_misfit(request) : reason;
}

std::unique_ptr<SamplePlan> plan_ziggurat(const SampleRequest& request,
                                          layout::SamplerHeader& header) {
  const double sigma = request.sigma.value_or(0);
  const auto table = ziggurat_table(sigma, static_cast<int32_t>(request.center.value_or(0)));
  const double area = 0x1p-63 * static_cast<double>(table.heights[0]) * table.columns[0];
  return rejection_plan(std::make_unique<SamplePlan>(), "ziggurat", header,
                        model::ziggurat_plan(table),
                        sigma * std::sqrt(M_PI / 2) / (area * layout::kZigguratRectangles));
}

// A sampler that takes any centre, and a centre and width for each sample.
struct AimedRow {
  std::string_view name, kernel;
  RejectionMethod method;
  Hides hides;
  unsigned rank;
  double narrowest, usual_least, widest;  // without --sigma-min, the bound is `usual_least`

  double least(const SampleRequest& request) const {
    // A width that is not hidden may be its own bound.
    const double own = hides == Hides::kSigma ? usual_least : request.sigma.value_or(usual_least);
    return request.sigma_min.value_or(std::clamp(own, narrowest, usual_least));
  }
};

std::string aimed_misfit(const AimedRow& row, const SampleRequest& request) {
  const double least = row.least(request);
  if (least < row.narrowest || least > row.widest) {
    return join("takes a ", spelled("--sigma-min"), " from ", shortest(row.narrowest), " to ",
                shortest(row.widest), ", not ", shortest(least));
  }
  std::string reason = sigma_misfit(request.sigma.value_or(least), least, row.widest);
  const double sigma = request.sigma.value_or(0);
  if (reason.empty() || sigma > least || sigma < row.narrowest) return reason;
  return join(reason, " (or from ", shortest(row.narrowest), ", with a lower ",
              spelled("--sigma-min"), ")");
}

double aimed_acceptance(const AimedRow& row, double sigma, double least) {
  if (row.method == RejectionMethod::kFalcon) return 0.4506 * least;
  if (row.method == RejectionMethod::kCosac) return std::min(1 - 0.399 / sigma, 0.999);
  const double t = std::floor(least);
  return 0.7148 * (row.hides == Hides::kSigma ? t / (t + 1) : sigma / std::ceil(sigma));
}

// The device sees only each centre's fraction.
class AimedPlan final : public SamplePlan {
 public:
  AimedPlan(double least, double widest) {
    takes_rows = true;
    bounds = {least, widest};
  }

  void pack(const SampleRow* rows, size_t count, uint8_t* payload) const override {
    auto* aims = reinterpret_cast<layout::Aim*>(payload);
    for (size_t i = 0; i < count; ++i) {
      aims[i] = {model::split_center(rows[i].center).fraction, model::width_bits(rows[i].sigma)};
    }
    std::fill(aims + count, aims + block_rows,
              layout::Aim{0, model::width_bits(bounds.least_sigma)});
  }

  size_t unpack(const uint8_t* record, const SampleRow* rows, size_t count,
                int32_t* samples) const override {
    const auto& block = *reinterpret_cast<const layout::SampleBlock*>(record);
    if (block.count != block_rows) {
      throw DeviceError(
          join("the kernel ", job.kernel, " left a block unfinished; run `pqaccel selftest`"));
    }
    for (size_t i = 0; i < count; ++i) {
      const auto floor = static_cast<uint32_t>(model::split_center(rows[i].center).floor);
      samples[i] = static_cast<int32_t>(floor + block.samples[i]);
    }
    return count;
  }
};

std::unique_ptr<SamplePlan> plan_aimed(const AimedRow& row, const SampleRequest& request,
                                       layout::SamplerHeader& header) {
  const double least = row.least(request), sigma = request.sigma.value_or(least);
  const bool takes_rows = request.has_centers || request.has_sigmas;
  const uint64_t hiding = row.hides == Hides::kSigma ? model::hiding_for(row.method, least) : 0;
  const double center = takes_rows ? 0 : request.center.value_or(0);
  return rejection_plan(
      takes_rows ? std::make_unique<AimedPlan>(least, row.widest) : std::make_unique<SamplePlan>(),
      std::string(row.kernel), header, model::aimed_plan(row.method, sigma, center, hiding),
      aimed_acceptance(row, sigma, least));
}

SampleRequest example_at(double sigma, double center) {
  SampleRequest request;
  request.sigma = sigma;
  request.center = center;
  return request;
}

Sampler aimed_sampler(const AimedRow& row) {
  SampleRequest each;
  each.sigma_min = row.usual_least;
  each.has_centers = each.has_sigmas = true;
  return {row.name,
          row.kernel,
          kSigmaOption | kCenterOption | kSigmaMinOption | kCentersOption | kSigmasOption,
          kSigmaOption,
          row.hides,
          row.rank,
          [row](const SampleRequest& request) { return aimed_misfit(row, request); },
          [row](const SampleRequest& request, layout::SamplerHeader& header) {
            return plan_aimed(row, request, header);
          },
          {example_at(row.widest, -7.3), each}};
}

}  // namespace

void add_rejection_samplers(SamplerList& samplers) {
  constexpr unsigned kOneAim = kSigmaOption | kCenterOption;
  samplers.push_back({"bernoulli",
                      "bernoulli",
                      kOneAim,
                      kSigmaOption,
                      Hides::kCenter,
                      0,
                      bernoulli_misfit,
                      plan_bernoulli,
                      {example_at(215.73, 0), example_at(3.3973, -7)}});
  samplers.push_back({"ziggurat",
                      "ziggurat",
                      kOneAim,
                      kSigmaOption,
                      Hides::kCenter,
                      0,
                      ziggurat_misfit,
                      plan_ziggurat,
                      {example_at(215, 0), example_at(3.33, -7)}});
  constexpr AimedRow kAimedRows[] = {
      {"generic", "generic", RejectionMethod::kGeneric, Hides::kCenter, 50, kNarrowestFalcon, 2,
       kWidestRejection},
      {"generic-hidden-sigma", "generic", RejectionMethod::kGeneric, Hides::kSigma, 60,
       kNarrowestFalcon, 2, kWidestRejection},
      {"cosac", "cosac", RejectionMethod::kCosac, Hides::kCenter, 0, 2, 2, kWidestRejection},
      {"falcon", "falcon", RejectionMethod::kFalcon, Hides::kSigma, 40, kNarrowestFalcon, 1.2778,
       constants::kFalconSigmaMax}};
  for (const AimedRow& row : kAimedRows) samplers.push_back(aimed_sampler(row));
  samplers.push_back(g_lattice_sampler());
}

}  // namespace pqaccel
