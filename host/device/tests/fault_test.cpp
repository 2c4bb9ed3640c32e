// Faults that leave the process able to go on.
#include <cmath>

#include "host/device/tests/fixture.hpp"
#include "host/device/xclbin_file.hpp"

namespace pqaccel::device {
namespace {

using Faults = DriverTest;
PQACCEL_ON_BOTH_APIS(Faults);

std::string scratch_file(ByteView bytes) {
  const fs::path path = card_folder() / "scratch.xclbin";
  std::ofstream(path, std::ios::binary) << bytes.text();
  return path;
}

std::optional<size_t> mismatch_in(Executor& executor, size_t count, size_t marked) {
  try {
    echoed(executor, echo_job("wrong"), count, marked);
  } catch (const Mismatch& mismatch) {
    return mismatch.item;
  }
  return std::nullopt;
}

TEST_P(Faults, ABadNamedXclbinIsAnInputError) {
  const Bytes good = read_xclbin(test_image("driver"));
  const auto refused = [&](const std::string& path, const std::string& cause) {
    options.xclbin = path;
    return fails<InputError>([&] { open(); }, {path, cause, "make xclbin TARGET=sw_emu"});
  };
  EXPECT_TRUE(refused(test_image("absent"), "does not exist"));
  EXPECT_TRUE(refused(card_folder(), "is not a regular file"));
  EXPECT_TRUE(refused(scratch_file({}), "is empty"));
  EXPECT_TRUE(refused(scratch_file(std::string("hello")), "is not an xclbin"));
  EXPECT_TRUE(refused(scratch_file({good.data(), 100}), "is cut short"));
  EXPECT_TRUE(refused(scratch_file({good.data(), good.size() - 1}), "is cut short"));
  EXPECT_TRUE(refused(test_image("driver_hw"), "built for target hw (--backend fpga), not sw_emu"));
  EXPECT_TRUE(refused(test_image("driver_old"), "interface version 0, and this program needs"));
  EXPECT_TRUE(refused(test_image("driver_no_sha3"), "has no kernel sha3 (it has echo)"));
  options.xclbin = scratch_file(good);
  EXPECT_NO_THROW(open());
}

TEST_P(Faults, AMissingDefaultXclbinIsADeviceError) {
  options.xclbin.clear();
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"xclbin/sw_emu/absent_family.xclbin",
                                                   "build it with `make xclbin TARGET=sw_emu`"}));
}

TEST_P(Faults, TheDeviceSaysWhyItRefusesAnXclbin) {
  Bytes image = read_xclbin(test_image("driver"));
  const size_t uuid = ByteView(image).text().find(parse_xclbin(image).uuid);
  image.at(uuid) ^= 1;
  image.at(ByteView(image).text().find("\177ELF")) = 0;
  options.xclbin = scratch_file(image);
  ::testing::internal::CaptureStderr();
  EXPECT_TRUE(fails<InputError>([&] { open(); }, {"refused by device 0", "not emulation code"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_P(Faults, AnotherPlatformIsNamedAsTheLikelyCause) {
  inject("device0.foreign");
  EXPECT_TRUE(fails<InputError>([&] { open(); }, {"refused by device 0", "another platform"}));
}

TEST_P(Faults, TheModelRunsOnlyTheJobsAroundTheNeededKernel) {
  EXPECT_TRUE(fails<InputError>(
      [&] {
        open_device_backend(options, {"", "ntt"});
      },
      {"has no kernel ntt"}));
  const auto backend = open_device_backend(options, {"", "echo"});
  const size_t launches = events("launch").size();
  EXPECT_EQ(echoed(backend->executor(0), echo_job("ntt"), 5), 5U);
  EXPECT_EQ(events("launch").size(), launches);
}

TEST_P(Faults, NoSuchKernel) {
  const auto backend = open();
  EXPECT_TRUE(fails<InputError>([&] { backend->executor_count("ntt"); }, {"has no kernel ntt"}));
  EXPECT_TRUE(fails<InputError>([&] { echoed(backend->executor(0), echo_job("ntt"), 1); },
                                {"has no kernel ntt"}));
}

TEST_P(Faults, BadOptions) {
  options.devices = {0, 2};
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"there is no device 2", "pqaccel devices"}));
  options.devices = {1, 1};
  EXPECT_TRUE(fails<InputError>([&] { open(); }, {"twice"}));
  options.devices = {};
  EXPECT_TRUE(fails<InputError>([&] { open(); }, {"no device is named"}));
  options.devices = {0};
  options.timeout_seconds = NAN;
  EXPECT_TRUE(fails<InputError>([&] { open(); }, {"--timeout"}));
  options.timeout_seconds = INFINITY;
  EXPECT_NO_THROW(open());
}

TEST_P(Faults, TheCardFolderMustExist) {
  setenv(emulator::kCardFolderVariable, (card_folder() / "absent").c_str(), 1);
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"PQACCEL_EMULATED_CARD", "not a folder"}));
}

TEST_P(Faults, AWrongKnownAnswerStopsTheOpening) {
  setenv("PQACCEL_TEST_BREAK_SHA3", "1", 1);
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"device 0 failed the SHA-3 known-answer test"}));
  unsetenv("PQACCEL_TEST_BREAK_SHA3");
  EXPECT_NO_THROW(open());
}

TEST_P(Faults, AFailedKernelIsNamedWithItsCause) {
  const auto backend = open();
  const auto failure = [&](const std::string& kernel, const std::string& cause) {
    return fails<DeviceError>([&] { echoed(backend->executor(0), echo_job(kernel), 3); },
                              {"kernel " + kernel + "_v1_1 on device 0 failed", cause});
  };
  EXPECT_TRUE(failure("throws", "deadlock on stream `sums`"));
  EXPECT_TRUE(failure("silent", "without writing its receipt"));
  EXPECT_TRUE(failure("overruns", "past the end of buffer `out`"));
  EXPECT_EQ(echoed(backend->executor(0), echo_job(), 3), 3U);
}

TEST_P(Faults, CheckNamesTheItemThatDiffers) {
  options.check = true;
  const auto backend = open();
  Executor& executor = backend->executor(0);
  const size_t full = executor.capacity(echo_job("wrong"));
  for (const size_t marked : {size_t{0}, size_t{3}, full - 1, full + 4000}) {
    EXPECT_EQ(mismatch_in(executor, 2 * full, marked), marked);
  }
  EXPECT_EQ(mismatch_in(executor, 2 * full, SIZE_MAX), std::nullopt);
}

TEST_P(Faults, WithoutCheckAUnitMustGetItsFirstItemRight) {
  const auto backend = open();
  EXPECT_EQ(mismatch_in(backend->executor(0), 5, 0), 0U);
  EXPECT_EQ(mismatch_in(backend->executor(1), 5, 0), 0U);
  EXPECT_EQ(mismatch_in(backend->executor(0), 5, 3), std::nullopt);
  EXPECT_EQ(mismatch_in(backend->executor(1), 5, 0), std::nullopt);
}

TEST_P(Faults, OtherDevicesRedoTheWorkOfOneThatFails) {
  options.devices = {0, 1};
  const auto backend = open();
  const Job job = echo_job();
  EXPECT_EQ(echoed_by_all(*backend, job, 10), 120U);
  inject("device1.fail");
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(echoed_by_all(*backend, job, 10000), 120000U);
  const std::string warning = ::testing::internal::GetCapturedStderr();
  EXPECT_EQ(std::count(warning.begin(), warning.end(), '\n'), 1) << warning;
  EXPECT_NE(warning.find("redo the work of device 1"), std::string::npos);

  inject("device0.fail");
  EXPECT_TRUE(fails<DeviceError>([&] { echoed(backend->executor(1), job, 1); }, {"on device 0"}));
}

TEST_P(Faults, ADeviceThatTimesOutIsUsableOnceItsLaunchEnds) {
  options.timeout_seconds = 0.05;
  auto backend = open();
  inject("device0.stall");
  EXPECT_TRUE(fails<DeviceError>([&] { echoed(backend->executor(0), echo_job(), 1); },
                                 {"timed out after 0.05 s", "--timeout"}));
  backend.reset();
  EXPECT_EQ(events("wipe").size(), events("allocate").size());
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"still running a launch"}));

  lift("device0.stall");
  options.timeout_seconds = 0;
  for (int tries = 0; !backend && tries < 5000; ++tries, usleep(1000)) {
    static_cast<void>(fails<DeviceError>([&] { backend = open(); }, {}));
  }
  ASSERT_TRUE(backend);
  EXPECT_EQ(echoed(backend->executor(0), echo_job(), 3), 3U);
  backend.reset();
  EXPECT_EQ(events("free", R"("wiped":true)").size(), events("allocate").size());
}

TEST_P(Faults, AnExecutorThatTimedOutIsUsableOnceItsLaunchEnds) {
  options.timeout_seconds = 0.5;
  const auto backend = open();
  inject("device0.stall");
  EXPECT_TRUE(
      fails<DeviceError>([&] { echoed(backend->executor(0), echo_job(), 1); }, {"timed out"}));
  lift("device0.stall");
  EXPECT_EQ(echoed(backend->executor(3), echo_job(), 1), 1U);  // behind it, on the same unit
  EXPECT_EQ(echoed(backend->executor(0), echo_job(), 3), 3U);
}

}  // namespace
}  // namespace pqaccel::device
