// What simd/rejection_samplers.cpp and simd/g_lattice.cpp give rejection_samplers.cpp.
#pragma once

#include <cstddef>

#include "kernels/interface/rejection_layout.hpp"

namespace pqaccel::model {

// kGenericBinary is the generic sampler on the binary base, whose aims hold sigma sqrt(2 ln 2).
enum class RejectionMethod { kGeneric, kGenericBinary, kFalcon, kCosac, kBernoulli, kZiggurat };

// Only the method's own parameters are set. Every method keeps its integer centre in `aimed`.
struct RejectionPlan {
  layout::SamplerHeader header;
  RejectionMethod method;
  layout::AimedParameters aimed;
  layout::BernoulliTable bernoulli;
  layout::ZigguratTable ziggurat;
};

struct LatticePlan {
  RejectionPlan draws;
  layout::LatticeParameters lattice;
};

struct RejectionRoutines {
  using Blocks = void (*)(const RejectionPlan& plan, const layout::SamplerInput* in,
                          layout::SampleBlock* out, size_t count);

  Blocks blocks_at_one_aim, blocks_with_aims;
  void (*sampler_z)(const RejectionPlan& plan, const layout::SamplerZInput* in,
                    layout::SamplerZOutput* out, size_t count);

  // Parts of the above, for tests and measurements. One block from given planes:
  void (*try_planes)(const RejectionPlan& plan, const uint64_t* const* planes,
                     layout::SampleBlock& out);
  // Replaces each x in Q56 by exp(-x) in Q63. `count` is a multiple of 32.
  void (*exp_minus)(uint64_t* x, size_t count);

  static const RejectionRoutines portable, avx2, avx512;
};

struct LatticeRoutines {
  void (*cosets)(const LatticePlan& plan, const layout::SamplerInput* in, int32_t* out,
                 size_t count);
  static const LatticeRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
