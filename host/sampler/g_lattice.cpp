#include "host/sampler/g_lattice.hpp"

#include <cmath>

#include "host/base/text.hpp"
#include "host/model/samplers/rejection_samplers.hpp"
#include "kernels/interface/launch.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr int64_t kMaxLatticeModulus = int64_t{1} << layout::kMaxLatticeDigits;
constexpr int64_t kMaxLatticeBase = 4096;
constexpr int64_t kUsualLatticeBase = 2;

class CosetPlan final : public SamplePlan {
 public:
  CosetPlan(int64_t modulus, size_t digits) : modulus_(modulus) {
    takes_rows = true;
    block_rows = layout::kLatticeRows;
    columns = digits;
    bounds.largest_syndrome = modulus - 1;
  }

  // A negative syndrome stands for its residue, so centred ones need no conversion.
  void pack(const SampleRow* rows, size_t count, uint8_t* payload) const override {
    auto* syndromes = reinterpret_cast<int64_t*>(payload);
    for (size_t i = 0; i < count; ++i) {
      syndromes[i] = rows[i].syndrome + (rows[i].syndrome >> 63 & modulus_);
    }
  }

  size_t unpack(const uint8_t* record, const SampleRow* /*rows*/, size_t count,
                int32_t* samples) const override {
    const auto* digits = reinterpret_cast<const int32_t*>(record);
    if (digits[columns * block_rows] != layout::kOk) {
      throw DeviceError("the kernel g_lattice left a block unfinished; run `pqaccel selftest`");
    }
    for (size_t row = 0; row < count; ++row) {
      for (size_t i = 0; i < columns; ++i) *samples++ = digits[i * block_rows + row];
    }
    return count;
  }

 private:
  int64_t modulus_;
};

std::string lattice_misfit(const SampleRequest& request) {
  const int64_t modulus = request.modulus.value_or(0);
  const int64_t base = request.base.value_or(kUsualLatticeBase);
  if (modulus < 2 || modulus > kMaxLatticeModulus) {
    return join("takes a modulus from 2 to 2^", layout::kMaxLatticeDigits, ", not ", modulus);
  }
  if (base < 2 || base > std::min(modulus, kMaxLatticeBase)) {
    return join("takes a base from 2 to ", std::min(modulus, kMaxLatticeBase), ", not ", base);
  }
  // Every draw must be in the generic sampler's range.
  const double least = std::ceil(2 * model::lattice_narrowing(base));
  const std::string reason = sigma_misfit(request.sigma.value_or(0), least, 1 << 20);
  return reason.empty() ? reason : join("with base ", base, " ", reason);
}

std::unique_ptr<SamplePlan> plan_lattice(const SampleRequest& request,
                                         layout::SamplerHeader& header) {
  const int64_t modulus = request.modulus.value_or(0);
  const layout::LatticeParameters lattice = model::lattice_parameters(
      modulus, request.base.value_or(kUsualLatticeBase), request.sigma.value_or(0));
  const model::SamplerProgram program = model::lattice_sampler(header, lattice);
  auto plan = std::make_unique<CosetPlan>(modulus, lattice.digits);
  plan->job = sampler_job("g_lattice", header, program.parameters);
  plan->job.model = program.model;
  plan->job.work *=
      lattice.digits;  // two draws a digit, on a quarter of the usual rows, twice each
  return plan;
}

SampleRequest lattice_example(int64_t modulus, int64_t base, double sigma) {
  SampleRequest request;
  request.modulus = modulus;
  request.base = base;
  request.sigma = sigma;
  request.has_syndromes = true;
  return request;
}

}  // namespace

Sampler g_lattice_sampler() {
  constexpr unsigned kNeeds = kSigmaOption | kModulusOption | kSyndromesOption;
  return {"g-lattice",
          "g_lattice",
          kNeeds | kBaseOption,
          kNeeds,
          Hides::kCenter,
          0,
          lattice_misfit,
          plan_lattice,
          {lattice_example(12289, 2, 100), lattice_example(1000, 10, 5000)}};
}

}  // namespace pqaccel
