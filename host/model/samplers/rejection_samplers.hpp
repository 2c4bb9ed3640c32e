// The rejection samplers (kernels/interface/rejection_layout.hpp).
#pragma once

#include <cstring>

#include "host/model/samplers/rejection_routines.hpp"
#include "host/model/samplers/table_samplers.hpp"

namespace pqaccel::model {

struct SplitCenter {
  int32_t floor;
  uint64_t fraction;  // Q56
};

// |center| < 2^31. It takes the same steps for every centre, as width_bits does for every width.
inline SplitCenter split_center(double center) {
  const auto whole = static_cast<int32_t>(center);
  const auto rest = static_cast<uint64_t>(static_cast<int64_t>((center - whole) * 0x1p56));
  return {whole - static_cast<int32_t>(rest >> 63), rest << 8 >> 8};
}

inline uint64_t width_bits(double width) {
  uint64_t bits = 0;
  std::memcpy(&bits, &width, sizeof bits);
  return bits;
}

// Of a public width.
uint64_t inverse_of_width(double width);

// layout::AimedParameters::hiding, for widths of at least `least_width`.
uint64_t hiding_for(RejectionMethod method, double least_width);

RejectionPlan bernoulli_plan(const layout::BernoulliTable& table);
RejectionPlan ziggurat_plan(const layout::ZigguratTable& table);
RejectionPlan aimed_plan(RejectionMethod method, double width, double center, uint64_t hiding);

// Random words in one trial.
unsigned trial_words(RejectionMethod method);

// Sets the header's sizes. With `takes_aims`, which is for an aimed_plan, each record has a
// payload.
SamplerProgram rejection_sampler(layout::SamplerHeader& header, const RejectionPlan& plan,
                                 bool takes_aims = false);

// The narrowest width that the G-lattice sampler draws at is sigma over this.
double lattice_narrowing(uint32_t base);

// 2 <= base <= modulus <= 2^62, and every width must come to between 1 and 2^20.
layout::LatticeParameters lattice_parameters(uint64_t modulus, uint32_t base, double sigma);
SamplerProgram lattice_sampler(layout::SamplerHeader& header,
                               const layout::LatticeParameters& lattice);

RecordFunction sampler_z();

}  // namespace pqaccel::model
