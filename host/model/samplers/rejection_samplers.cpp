#include "host/model/samplers/rejection_samplers.hpp"

#include <cmath>

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::model {
namespace {

__extension__ using WideProduct = unsigned __int128;

Bytes parameter_bytes(const RejectionPlan& plan) {
  const ByteView bytes = plan.method == RejectionMethod::kBernoulli  ? bytes_of(plan.bernoulli)
                         : plan.method == RejectionMethod::kZiggurat ? bytes_of(plan.ziggurat)
                                                                     : bytes_of(plan.aimed);
  return {bytes.begin(), bytes.end()};
}

uint64_t lattice_factor(WideProduct numerator, WideProduct denominator) {
  return static_cast<uint64_t>((numerator << layout::kLatticeFactorBits) / denominator);
}

layout::LatticeStep lattice_step(double width, uint64_t factor, uint64_t modulus_digit = 0) {
  return {width_bits(width), inverse_of_width(width), factor, modulus_digit};
}

}  // namespace

uint64_t inverse_of_width(double width) {
  return static_cast<uint64_t>((WideProduct{1} << 126) / (width_bits(width) << 11 | 1ULL << 63));
}

uint64_t hiding_for(RejectionMethod method, double least_width) {
  if (method == RejectionMethod::kFalcon) return static_cast<uint64_t>(least_width * 0x1p62);
  const auto t = static_cast<uint64_t>(least_width);
  return static_cast<uint64_t>((WideProduct{t} << 63) / (t + 1));
}

RejectionPlan bernoulli_plan(const layout::BernoulliTable& table) {
  return {{}, RejectionMethod::kBernoulli, {0, table.center, {}, {0, width_bits(1)}}, table, {}};
}

RejectionPlan ziggurat_plan(const layout::ZigguratTable& table) {
  return {{}, RejectionMethod::kZiggurat, {0, table.center, {}, {0, table.width}}, {}, table};
}

RejectionPlan aimed_plan(RejectionMethod method, double width, double center, uint64_t hiding) {
  const SplitCenter split = split_center(center);
  return {{}, method, {hiding, split.floor, {}, {split.fraction, width_bits(width)}}, {}, {}};
}

unsigned trial_words(RejectionMethod method) {
  return method == RejectionMethod::kBernoulli  ? layout::kBernoulliWords
         : method == RejectionMethod::kZiggurat ? layout::kZigguratWords
                                                : layout::kAimedWords;
}

SamplerProgram rejection_sampler(layout::SamplerHeader& header, const RejectionPlan& plan,
                                 bool takes_aims) {
  constexpr unsigned kAimWords = layout::kBlockTrials * sizeof(layout::Aim) / layout::kWordBytes;
  header.width = trial_words(plan.method);
  header.payload_words = takes_aims ? kAimWords : 0;
  const auto keyed = make_secret_plan<RejectionPlan>();
  *keyed = plan;
  keyed->header = header;
  return {parameter_bytes(plan), record_function(takes_aims ? &RejectionRoutines::blocks_with_aims
                                                            : &RejectionRoutines::blocks_at_one_aim,
                                                 keyed)};
}

double lattice_narrowing(uint32_t base) { return (base + 1) * std::sqrt(2.0 * base + 1); }

layout::LatticeParameters lattice_parameters(uint64_t modulus, uint32_t base, double sigma) {
  layout::LatticeParameters lattice{};
  WideProduct top = 1;
  for (; top < modulus; top *= base) ++lattice.digits;
  lattice.base = base;
  lattice.point = 54 - std::ilogb(sigma);  // leaves room for 256 sigma
  while (1U << lattice.quotient_shift < base) ++lattice.quotient_shift;
  lattice.quotient_factor =
      static_cast<uint64_t>(((WideProduct{1} << (63 + lattice.quotient_shift)) + base - 1) / base);
  lattice.inverse_base = lattice_factor(1, base);

  const uint32_t k = lattice.digits;
  const double s = sigma / (base + 1);
  WideProduct power = 1;
  for (uint32_t i = 0; i < k; ++i, power *= base) {
    const double l =
        std::sqrt(static_cast<double>(base * (k - i + 1) + (i == 0 ? k : 0)) / (k - i));
    lattice.steps[i] = lattice_step(s / l, lattice_factor(k - i, k - i + 1));
    const auto upper = static_cast<uint64_t>(modulus / power);
    lattice.steps[k + 1 + i] =
        lattice_step(s, lattice_factor(modulus % (power * base), power * base),
                     i + 1 < k ? upper % base : upper);
  }
  const double stretch = static_cast<double>(top) / static_cast<double>(modulus);
  lattice.steps[k] = lattice_step(s * stretch, lattice_factor(top, modulus));
  return lattice;
}

SamplerProgram lattice_sampler(layout::SamplerHeader& header,
                               const layout::LatticeParameters& lattice) {
  header.width = layout::kAimedWords;
  header.payload_words = layout::kLatticeRows * sizeof(uint64_t) / layout::kWordBytes;
  header.output_words =
      lattice.digits * layout::kLatticeRows * sizeof(int32_t) / layout::kWordBytes + 1;
  const auto plan = make_secret_plan<LatticePlan>();
  plan->draws.header = header;
  plan->draws.method = RejectionMethod::kGeneric;
  plan->lattice = lattice;
  const ByteView bytes = bytes_of(lattice);
  return {{bytes.begin(), bytes.end()}, record_function(&LatticeRoutines::cosets, plan)};
}

RecordFunction sampler_z() {
  const auto plan = make_secret_plan<RejectionPlan>();
  plan->method = RejectionMethod::kFalcon;
  return record_function(&RejectionRoutines::sampler_z, plan);
}

}  // namespace pqaccel::model
