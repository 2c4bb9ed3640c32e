#include "kernels/interface/cycle_model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "host/model/tesla/sets.hpp"

namespace pqaccel::cycles {
namespace {

// By the start of a design's name, or the name of a stage.
std::map<std::string, uint64_t> predictions(unsigned omega, unsigned lanes) {
  return {{"keccak", kKeccakPermutation},
          {"cdt", kCdtSample},
          {"comba", comba(layout::kTeslaN, lanes)},
          {"tesla-sign", tesla_sign_attempt(omega, lanes)},
          {"tesla-verify", tesla_verify(omega, lanes)},
          {"expand_masks", kTeslaExpandMask},
          {"multiply_by_ring", tesla_multiply(lanes)},
          {"commit", kTeslaCommit},
          {"respond", tesla_respond(omega, lanes)},
          {"check_claims", tesla_check(omega, lanes)}};
}

TEST(CycleModel, IsWithinTwoPercentOfEveryMeasurementOfItsDesigns) {
  std::ifstream file(PQACCEL_MEASURED);
  std::string line;
  ASSERT_TRUE(std::getline(file, line));
  ASSERT_EQ(line, "design,set,lanes,cycles_per_item,lut,ff,dsp,bram,stage_cycles");
  unsigned rows = 0;
  double slowest_expansion = 0;
  while (std::getline(file, line)) {
    const auto starts = [&](const char* name) { return line.rfind(name, 0) == 0; };
    if (!starts("keccak,") && !starts("cdt,") && !starts("comba-") && !starts("tesla-")) continue;
    ++rows;
    std::istringstream row(line);
    std::string cells[9];
    for (std::string& cell : cells) std::getline(row, cell, ',');
    const unsigned omega = cells[1].empty() ? 1 : tesla_set(cells[1]).omega;
    unsigned designs = 0;
    for (const auto& [name, predicted] : predictions(omega, std::stoi(cells[2]))) {
      const size_t stage_at = cells[8].find(name + "=");
      const bool is_design = cells[0].rfind(name, 0) == 0;
      if (!is_design && stage_at == std::string::npos) continue;
      designs += is_design ? 1 : 0;
      const double measured =
          std::stod(is_design ? cells[3] : cells[8].substr(stage_at + name.size() + 1));
      if (name == "expand_masks") {
        slowest_expansion = std::max(slowest_expansion, measured);
        continue;
      }
      EXPECT_NEAR(predicted, measured, 0.02 * measured) << cells[0] << ", " << name;
    }
    EXPECT_EQ(designs, 1U) << cells[0] << " has no model";
  }
  EXPECT_GT(rows, 0U);
  EXPECT_NEAR(kTeslaExpandMask, slowest_expansion, 0.02 * slowest_expansion);
}

TEST(CycleModel, ASignatureThatNeverRetriesDrainsOnceAGroup) {
  const double drain = kTeslaExpandMask + kTeslaCommit + tesla_respond(19, 256);
  EXPECT_DOUBLE_EQ(tesla_signature(19, 256, 1), tesla_sign_attempt(19, 256) + drain / 64 + 232);
  EXPECT_GT(tesla_signature(19, 256, 3), 3 * tesla_sign_attempt(19, 256) + 3 * drain / 64);
}

}  // namespace
}  // namespace pqaccel::cycles
