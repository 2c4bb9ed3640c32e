#include "host/cli/bench/projection.hpp"

#include "host/model/tesla/sets.hpp"
#include "kernels/interface/cycle_model.hpp"

namespace pqaccel {
namespace {

struct PlatformRow {
  std::string_view card;
  unsigned clock_mhz;
  uint64_t to_card_bytes_per_second, from_card_bytes_per_second;
  std::string_view kernel;
  unsigned lanes, units;
};

constexpr PlatformRow kPlatformRows[] = {
#include "generated/platform_rows.inc"
};

}  // namespace

std::vector<Projection> project_rates(const Scheme& scheme, Op op, const Job& job) {
  if (scheme.info().family != "tesla") return {};
  const TeslaSet& set = tesla_set(scheme.name());
  std::vector<Projection> projections;
  for (const PlatformRow& row : kPlatformRows) {
    if (row.kernel != job.kernel) continue;
    const double item_cycles =
        op == Op::kSign ? cycles::tesla_signature(set.omega, row.lanes, set.mean_attempts)
                        : static_cast<double>(cycles::tesla_verify(set.omega, row.lanes));
    // PCIe carries both directions at once.
    const double pcie_rate =
        std::min(static_cast<double>(row.to_card_bytes_per_second) / job.in_bytes,
                 static_cast<double>(row.from_card_bytes_per_second) / job.out_bytes);
    projections.push_back({row.card, row.clock_mhz, row.lanes, row.units,
                           1e6 * row.clock_mhz * row.units / item_cycles, pcie_rate});
  }
  return projections;
}

}  // namespace pqaccel
