#include "host/device/launch_size.hpp"

#include <rapidcheck.h>

#include "host/device/tests/fixture.hpp"

namespace pqaccel::device {
namespace {

size_t pages(size_t bytes) { return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes; }

TEST(LaunchSize, FitsTheBankAndTheHostBudget) {
  EXPECT_TRUE(rc::check([] {
    const auto between = [](size_t low, size_t high) {
      return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
    };
    const LaunchRoom room{between(1, 8), between(1, 31), size_t{1} << between(16, 36), false};
    Job job = echo_job("echo", 64 * between(1, 200));
    job.shared.resize(64 * between(1, 300));
    const size_t items = items_per_launch(kTargets[between(0, 2)], room, job);
    RC_ASSERT(items >= 1U);
    if (items == 1) return;
    const size_t records = items * job.in_bytes;
    const size_t buffers = pages(job.shared.size()) + pages(records) + pages(records + 64);
    RC_ASSERT(buffers * kLaunchesPerUnit * room.devices <= room.bank_share);
    RC_ASSERT(2 * records * kLaunchesPerUnit * room.units <= kHostBudgetBytes);
  }));
}

TEST(LaunchSize, ABankOfExactlyFourGibibytesIsNotEmpty) {
  const LaunchRoom room{1, 1, size_t{1} << 32, false};
  EXPECT_EQ(items_per_launch(target_of(BackendKind::kFpga), room, echo_job()), 16384U);
}

// ML-DSA-87's records and work, which are the largest of any signer.
TEST(LaunchSize, FifteenSignersOnEachOfTwoCardsGetNearlyTwoMebibytes) {
  Job job = echo_job("echo", 576);
  job.out_bytes = 4736;
  job.work = 5'400'000;
  const LaunchRoom room{2, 16, size_t{1} << 29, false};
  const size_t items = items_per_launch(target_of(BackendKind::kFpga), room, job);
  EXPECT_GT(items * (job.in_bytes + job.out_bytes), 1'900'000U);
}

TEST(LaunchSize, NoJobReachesTheKernelsLimitOfItems) {
  Job job;
  const LaunchRoom room{1, 1, size_t{1} << 32, false};
  EXPECT_LT(items_per_launch(target_of(BackendKind::kFpga), room, job), size_t{1} << 19);
}

TEST(LaunchSize, WorkShortensEmulatedLaunchesMost) {
  Job job = echo_job("echo", 1024);
  job.work = 1 << 21;
  const LaunchRoom room{1, 4, size_t{1} << 29, false};
  EXPECT_EQ(items_per_launch(target_of(BackendKind::kFpga), room, job), 1024U);
  EXPECT_EQ(items_per_launch(target_of(BackendKind::kSwEmu), room, job), 16U);
  EXPECT_EQ(items_per_launch(target_of(BackendKind::kHwEmu), room, job), 1U);
}

}  // namespace
}  // namespace pqaccel::device
