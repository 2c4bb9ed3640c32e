// Seeded batches for the rejection samplers' kernels.
#pragma once

#include <cmath>

#include "generated/rejection_constants.hpp"
#include "host/model/samplers/rejection_samplers.hpp"
#include "host/model/testing/sampler_batches.hpp"

namespace pqaccel::bench {

using model::RejectionMethod;

// The tables here have only a double's precision, which is all the same to kernel and model.
inline model::RejectionPlan rough_bernoulli(uint32_t k) {
  layout::BernoulliTable table{k, static_cast<uint32_t>((uint64_t{1} << 32) % k), -3, {}, {}};
  for (unsigned row = 0; row < layout::kBernoulliRows; ++row) {
    for (unsigned digit = 0; digit < 16; ++digit) {
      table.coins[row][digit] = std::exp2(63 - static_cast<double>(digit << 4 * row) / (k * k));
    }
  }
  return model::bernoulli_plan(table);
}

inline model::RejectionPlan rough_ziggurat(double sigma) {
  layout::ZigguratTable table{
      model::width_bits(sigma), model::inverse_of_width(sigma), 5, {}, {}, {}, {}};
  double floor = 0;
  for (unsigned i = 0; i < layout::kZigguratRectangles; ++i) {
    const double reach = i == 0 ? 9.42 : std::sqrt(-2 * std::log(std::min(floor, 1.0)));
    table.columns[i] = static_cast<uint64_t>(sigma * reach) + 1;
    const double height =
        std::min(0.088 * sigma / static_cast<double>(table.columns[i]), 1.1 - floor);
    table.floors[i] = 0x1p63 * floor;
    table.heights[i] = 0x1p63 * std::max(height, 0.0);
    floor += height;
  }
  return model::ziggurat_plan(table);
}

inline Batch rejection_batch(const model::RejectionPlan& plan, uint32_t generator, uint32_t count,
                             bool takes_aims = false, uint64_t seed = 1) {
  layout::SamplerHeader header = sampler_header(generator, seed);
  const model::SamplerProgram program = model::rejection_sampler(header, plan, takes_aims);
  return sampler_batch(header, program.parameters, program.model, count);
}

template <typename Payload>
Payload* payload_of(Batch& batch, size_t item) {
  return reinterpret_cast<Payload*>(
      &batch.in[item * batch.in.size() / batch.count + sizeof(layout::SamplerInput)]);
}

struct AimRange {
  RejectionMethod method;
  double least, most;
  bool hides_width;

  model::RejectionPlan plan(double width, double center) const {
    return model::aimed_plan(method, width, center,
                             hides_width ? model::hiding_for(method, least) : 0);
  }

  // A quarter of the widths are at an end of the range or whole, and as many centres are at an
  // edge.
  layout::Aim draw(Random& random) const {
    constexpr uint64_t kCenters[] = {0, 1, uint64_t{1} << 55, (uint64_t{1} << 56) - 1};
    const double width = least * std::pow(most / least, 0x1p-64 * static_cast<double>(random()));
    const double widths[] = {least, most, std::max(std::floor(width), least)};
    return {random() % 4 == 0 ? kCenters[random() % 4] : random() >> 8,
            model::width_bits(random() % 4 == 0 ? widths[random() % 3] : width)};
  }
};

constexpr AimRange kGenericAims{RejectionMethod::kGeneric, 2, 1 << 20, false};
constexpr AimRange kHiddenAims{RejectionMethod::kGeneric, 2, 1 << 20, true};
constexpr AimRange kBinaryAims{RejectionMethod::kGenericBinary, 3, 1 << 20, true};
constexpr AimRange kCosacAims{RejectionMethod::kCosac, 2, 1 << 20, false};
constexpr AimRange kFalconAims{RejectionMethod::kFalcon, 1.2, constants::kFalconSigmaMax, true};

inline Batch aims_batch(const AimRange& range, uint32_t generator, uint32_t count) {
  Random random(count);
  Batch batch = rejection_batch(range.plan(range.least, -9), generator, count, true);
  for (uint32_t item = 0; item < count; ++item) {
    std::generate_n(payload_of<layout::Aim>(batch, item), layout::kBlockTrials,
                    [&] { return range.draw(random); });
  }
  return batch;
}

// Both modes, each generator, and an empty launch of each mode.
inline std::vector<Batch> aimed_batches(const AimRange& range) {
  return {rejection_batch(range.plan(range.least, 0), layout::kShakePrng, 0),
          rejection_batch(range.plan(range.least, 0), layout::kShakePrng, 3),
          rejection_batch(range.plan(range.most, -7.3), layout::kAesPrng, 1),
          aims_batch(range, layout::kShakePrng, 0),
          aims_batch(range, layout::kShakePrng, 1),
          aims_batch(range, layout::kTriviumPrng, 3),
          aims_batch(range, layout::kAesPrng, 1)};
}

inline Batch lattice_batch(uint64_t modulus, uint32_t base, double sigma, uint32_t generator,
                           uint32_t count) {
  Random random(modulus);
  layout::SamplerHeader header = sampler_header(generator);
  const model::SamplerProgram program =
      model::lattice_sampler(header, model::lattice_parameters(modulus, base, sigma));
  Batch batch = sampler_batch(header, program.parameters, program.model, count);
  for (uint32_t item = 0; item < count; ++item) {
    auto* syndromes = payload_of<uint64_t>(batch, item);
    std::generate_n(syndromes + 1, layout::kLatticeRows - 1, [&] { return random() % modulus; });
    syndromes[1] = modulus - 1;
  }
  return batch;
}

// Of every short length, so that the octets run out at each point of a trial.
inline Batch sampler_z_batch(uint32_t count) {
  Random random(count);
  Batch batch(layout::StatusWord{}, count, sizeof(layout::SamplerZOutput), model::sampler_z());
  for (uint32_t item = 0; item < count; ++item) {
    layout::SamplerZInput input{kFalconAims.draw(random),
                                kFalconAims.plan(1.5, 0).aimed.hiding,
                                item + 1 == count ? 5000 : item,
                                {}};
    randomize(input.octets, sizeof input.octets, random);
    // A far candidate has a threshold that starts with zeros, which these octets then tie with.
    if (item % 3 == 0) std::fill_n(input.octets, 1 + item % 7, 0);
    if (item % 6 == 0) std::fill_n(input.octets + 10, item / 6 % 10, 0);
    append(batch.in, input);
  }
  return batch;
}

}  // namespace pqaccel::bench
