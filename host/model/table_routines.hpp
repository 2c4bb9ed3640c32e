#pragma once

#include <cstddef>

#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel::model {

struct TablePlan {
  layout::SamplerHeader header;
  layout::TableParameters parameters;
  size_t rows;
};

// Entry i is one less than the chance of a magnitude up to i. Those from rows - 1 on are all ones.
struct CdtPlan : TablePlan {
  uint64_t high[layout::kMaxTableRows], low[layout::kMaxTableRows];
};

struct TableRoutines {
  template <typename Plan>
  using Routine = void (*)(const Plan& plan, const layout::SamplerInput* in,
                           layout::SampleBlock* out, size_t count);

  Routine<CdtPlan> cdt;
  static const TableRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
