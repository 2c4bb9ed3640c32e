// What each card in platforms/ would do, from the cycle model. Nothing here is measured on a card,
// and nobody has closed timing at these clocks.
#pragma once

#include <string_view>
#include <vector>

#include "host/scheme/scheme.hpp"

namespace pqaccel {

struct Projection {
  std::string_view card;
  unsigned clock_mhz, lanes, units;
  double kernel_rate, pcie_rate;  // items a second that each allows
};

// For the kernel of `job`. Empty for one that has no cycle model.
std::vector<Projection> project_rates(const Scheme& scheme, Op op, const Job& job);

}  // namespace pqaccel
