// The driver when nothing goes wrong.
#include <set>

#include "host/device/tests/fixture.hpp"

namespace pqaccel::device {
namespace {

using Streaming = DriverTest;
PQACCEL_ON_BOTH_APIS(Streaming);

TEST_P(Streaming, DescribesWhatItOpened) {
  options.devices = {0, 1};
  const auto backend = open();
  EXPECT_EQ(backend->description(), GetParam() == HostApi::kXrt
                                        ? "sw_emu (XRT 2.13, native API, 2 devices)"
                                        : "sw_emu (XRT 2.13, OpenCL, 2 devices)");
  EXPECT_EQ(backend->kernels(), (std::vector<std::string>{"echo", "endless", "overruns", "sha3",
                                                          "silent", "throws", "wrong"}));
  EXPECT_EQ(backend->executor_count("echo"), 12U);
  EXPECT_EQ(backend->executor_count("sha3"), 4U);
  EXPECT_EQ(events("launch", "sha3").size(), 2U);
}

TEST_P(Streaming, RunsCountsAroundALaunchTwice) {
  options.check = true;
  const auto backend = open();
  Executor& executor = backend->executor(0);
  const Job job = echo_job();
  const size_t full = executor.capacity(job);
  for (const size_t count : {size_t{0}, size_t{1}, full - 1, full, full + 1}) {
    EXPECT_EQ(echoed(executor, job, count), count);
    EXPECT_EQ(echoed(executor, job, count), count);
  }
  EXPECT_EQ(events("launch", "echo").size(), 10U);
}

TEST_P(Streaming, RunsAJobWithNothingShared) {
  Job job = echo_job("echo", 64, 0);
  job.shared.clear();
  EXPECT_EQ(echoed(open()->executor(0), job, 5), 5U);
}

TEST_P(Streaming, SendsAKeyOncePerJob) {
  const auto backend = open();
  Executor& executor = backend->executor(0);
  const Job first = echo_job();
  for (const size_t count : {1, 100, 20000}) {
    EXPECT_EQ(echoed(executor, first, count), count);
    EXPECT_EQ(echoed(executor, echo_job("wrong"), 1), 1U);  // another kernel, in between
  }
  EXPECT_EQ(echoed(executor, echo_job("echo", 64, 0x11), 3), 3U);
  std::string sent;
  for (const Event& launch : events("launch", "echo"))
    sent += launch.flag("new_shared") ? 'K' : '-';
  EXPECT_EQ(sent, "K----K");
}

TEST_P(Streaming, KeepsTwoLaunchesOnEveryUnitInItsOwnBank) {
  options.devices = {0, 1};
  const auto backend = open();
  const Job job = echo_job();
  inject("device0.stall");
  inject("device1.stall");
  auto run = std::async(std::launch::async, [&] { return echoed_by_all(*backend, job, 10); });
  await_launches(12, "echo");
  lift("device0.stall");
  lift("device1.stall");
  EXPECT_EQ(run.get(), 120U);

  std::set<std::string> doubly_loaded, banks;
  for (const Event& launch : events("launch", "echo")) {
    if (launch.number("in_flight") == 2)
      doubly_loaded.insert(launch.text("device") + launch.text("unit"));
    banks.insert(launch.text("bank"));
  }
  EXPECT_EQ(doubly_loaded.size(), 6U);
  EXPECT_EQ(banks.size(), 3U);
}

TEST_P(Streaming, LosesNoLaunchAmongManyShortOnes) {
  options.timeout_seconds = 20;
  Job job = echo_job();
  job.work = UINT64_MAX;
  EXPECT_EQ(echoed_by_all(*open(), job, 300), 1800U);
  EXPECT_EQ(events("launch", "echo").size(), 1800U);
}

TEST_P(Streaming, CutsLaunchesToFitTheBank) {
  options.xclbin = test_image("driver_small");
  const auto backend = open();
  EXPECT_EQ(echoed_by_all(*backend, echo_job("echo", 1024), 1000), 2000U);
  EXPECT_TRUE(
      fails<DeviceError>([&] { echoed(backend->executor(0), echo_job("echo", 1 << 18), 1); },
                         {"bank of echo_v1_1 on device 0 has no room"}));
  EXPECT_EQ(echoed(backend->executor(0), echo_job("echo", 1 << 15), 2), 2U);
}

TEST_P(Streaming, LetsAnyExecutorRunAnyKernel) {
  const auto backend = open();
  for (const size_t index : {0, 5, 40}) {
    EXPECT_EQ(echoed(backend->executor(index), echo_job("wrong"), 2000), 2000U);
  }
}

TEST_P(Streaming, WipesBuffersWhenTheyGrowAndOnClose) {
  auto backend = open();
  Job small = echo_job();
  small.work = UINT64_MAX;
  echoed(backend->executor(0), small, 1);
  const size_t wiped_before = events("wipe").size();
  echoed(backend->executor(0), echo_job(), 1000);
  EXPECT_EQ(events("wipe").size(), wiped_before + 3);
  backend.reset();
  EXPECT_EQ(events("allocate").size(), 9U);
  EXPECT_EQ(events("free", R"("wiped":true)").size(), 9U);
}

TEST_P(Streaming, OpensBackendsOneAfterAnother) {
  for (int round = 0; round < 12; ++round) {
    options.xclbin = test_image(round % 3 == 0 ? "driver_small" : "driver");
    EXPECT_EQ(echoed(open()->executor(round), echo_job(), 3), 3U);
  }
}

TEST_P(Streaming, SharesADeviceBetweenBackendsOfOneXclbin) {
  auto first = open();
  const auto second = open();
  EXPECT_EQ(echoed(first->executor(0), echo_job(), 3), 3U);
  first.reset();
  EXPECT_EQ(echoed(second->executor(0), echo_job(), 3), 3U);

  options.xclbin = test_image("driver_small");
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"open in this process", "close that backend"}));
  options.devices = {1};
  EXPECT_EQ(echoed(open()->executor(0), echo_job(), 3), 3U);
}

}  // namespace
}  // namespace pqaccel::device
