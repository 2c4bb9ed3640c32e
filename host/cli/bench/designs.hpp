// The recorded figures of `make cycles`. Cycles are from timed C simulation, and rates are
// projections: nobody has closed timing at these clocks.
#pragma once

#include <string_view>
#include <vector>

namespace pqaccel {

// A card that is given to one design.
struct CardProjection {
  std::string_view card;
  unsigned clock_mhz, units;
  double kernel_rate, pcie_rate;  // items a second that each allows

  double rate() const { return kernel_rate < pcie_rate ? kernel_rate : pcie_rate; }
};

// A kernel at one width, with a workload.
struct Design {
  std::string_view name, kernel;
  unsigned lanes;
  double cycles;  // an item, in a long batch
  double lut, ff, dsp, bram, uram;
  std::string_view area_origin;       // "yosys", "mostly yosys" or "estimate"
  std::vector<CardProjection> cards;  // the default card first
};

std::vector<Design> recorded_designs();

}  // namespace pqaccel
