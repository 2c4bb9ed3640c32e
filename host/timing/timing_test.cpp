#include <gtest/gtest.h>

#include <cmath>

#include "host/timing/von_neumann.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

// Coarse ticks, with an interruption a thousand times as long in one run of fifty.
double t_with_difference(double difference, Random& random) {
  std::normal_distribution<double> noise(1000, 20);
  std::vector<Measurement> runs(4000);
  for (Measurement& run : runs) {
    run.input_class = static_cast<int>(random() & 1);
    run.ticks = 8 * std::round((noise(random) + difference * run.input_class) / 8);
    if (random() % 50 == 0) run.ticks *= 1000;
  }
  return compare(runs).t;
}

TEST(Welch, SeesASmallDifferenceThroughOutliersAndNoOther) {
  constexpr size_t kRepeats = 50;
  const double limit = critical_t(kRepeats * std::size(kCaps), 1e-3);
  Random random(1);
  for (size_t i = 0; i < kRepeats; ++i) {
    EXPECT_LT(t_with_difference(0, random), limit);
    EXPECT_GT(t_with_difference(7, random), limit);
  }
  EXPECT_GT(t_with_difference(1e5, random), limit);
}

TEST(Welch, TheLimitGrowsWithTheComparisons) {
  EXPECT_NEAR(critical_t(1, 0.05), 1.95996, 1e-4);
  EXPECT_NEAR(critical_t(100, 0.1), 3.29053, 1e-4);
}

// Five standard errors are at most 0.008 here.
TEST(Algorithm3, IsRightButItsLoopCountLeaksOnceItHasAccepted) {
  constexpr double kTosses = 200000;
  Random random(1);
  for (const auto& [x, odd_if_accepted] : {std::pair{0.0, 0.501}, {0.35, 0.292}, {0.693, 0.002}}) {
    double accepted = 0, odd = 0, both = 0;
    for (int i = 0; i < kTosses; ++i) {
      const LeakyVerdict verdict = leaky_bernoulli_exp(static_cast<uint64_t>(x * 0x1p56), random);
      accepted += verdict.accepted;
      odd += verdict.steps % 2;
      both += verdict.accepted && verdict.steps % 2 == 1;
    }
    EXPECT_NEAR(accepted / kTosses, std::exp(-x), 0.008);
    EXPECT_NEAR(odd / kTosses, 0.501, 0.008);
    EXPECT_NEAR(both / accepted, odd_if_accepted, 0.008);
  }
}

}  // namespace
}  // namespace pqaccel::timing
