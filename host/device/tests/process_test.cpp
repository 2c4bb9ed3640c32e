// What takes a process of its own: another target, a stuck kernel, a card that is shared.
#include <sys/wait.h>

#include "host/base/interrupt.hpp"
#include "host/device/tests/fixture.hpp"

namespace pqaccel::device {
namespace {

using OwnProcess = DriverTest;
PQACCEL_ON_BOTH_APIS(OwnProcess);

// Ends as the command would: one message, its exit status, and the ordinary way out.
[[noreturn]] void as_command(const std::function<void()>& body) {
  alarm(60);
  int status = 0;
  try {
    body();
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = dynamic_cast<const DeviceError*>(&error) != nullptr ? 3 : 2;
  }
  std::exit(::testing::Test::HasFailure() ? 99 : status);
}

// The pattern is matched against all of standard error, so it also shows that XRT said nothing.
#define EXPECT_COMMAND(body, status, pattern) \
  EXPECT_EXIT(as_command(body), ::testing::ExitedWithCode(status), "^" pattern "$")

// XRT's own timed wait would never end here, as each launch of the busy unit restarts it.
TEST_P(OwnProcess, AStuckKernelTimesOutBesideABusyOneAndTheProcessExits) {
  const auto body = [&] {
    options.timeout_seconds = 1;
    const auto backend = open();
    auto stuck = std::async(std::launch::async,
                            [&] { echoed(backend->executor(0), echo_job("endless"), 1); });
    while (stuck.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout) {
      echoed(backend->executor(1), echo_job(), 1);
    }
    stuck.get();
  };
  EXPECT_COMMAND(body, 3, "kernel endless_v1_1 on device 0 timed out after 1 s[^\n]*\n");
}

TEST_P(OwnProcess, AnInterruptEndsTheWaitAndWipes) {
  const auto body = [&] {
    const auto backend = open();
    const auto interrupter = std::async(std::launch::async, [] {
      await_launches(1, "endless");
      request_interrupt();
    });
    echoed(backend->executor(0), echo_job("endless"), 1);
  };
  EXPECT_COMMAND(body, 2, "interrupted\n");
  EXPECT_EQ(events("allocate").size(), 6U);
  EXPECT_EQ(events("wipe").size(), 6U);
}

TEST_P(OwnProcess, OtherDevicesRedoTheWorkOfOneThatHangs) {
  const auto body = [&] {
    options.devices = {0, 1};
    options.timeout_seconds = 1;
    const auto backend = open();
    inject("device1.stall");
    EXPECT_EQ(echoed_by_all(*backend, echo_job(), 10), 120U);
  };
  EXPECT_COMMAND(body, 0, "pqaccel: warning: [^\n]* device 1, [^\n]*timed out[^\n]*\n");
}

TEST_P(OwnProcess, ACardIsNotReprogrammedUnderAnotherProcess) {
  auto holder = open();
  const auto run = [&](const char* image) {
    return [&, image] {
      holder.reset();  // the child has run the line above too
      options.xclbin = test_image(image);
      EXPECT_EQ(echoed(open()->executor(0), echo_job(), 3), 3U);
    };
  };
  EXPECT_COMMAND(run("driver_small"), 3, "device 0 is in use by another process[^\n]*\n");
  EXPECT_COMMAND(run("driver"), 0, "");
  EXPECT_EQ(echoed(holder->executor(0), echo_job(), 3), 3U);
  holder.reset();
  EXPECT_COMMAND(run("driver_small"), 0, "");
  EXPECT_EQ(echoed(open()->executor(0), echo_job(), 3), 3U);
}

TEST_P(OwnProcess, ACardWithThirtyUnitsTakesLargeLaunchesInBoundedMemory) {
  const auto body = [&] {
    options.backend = BackendKind::kFpga;
    options.xclbin = test_image("driver_hw");
    const auto backend = open();
    EXPECT_NE(backend->description().find("fpga (emulated stand-in"), std::string::npos);
    const Job job = echo_job("echo", 1024);
    EXPECT_EQ(backend->executor(0).capacity(job) * 2048, size_t{1} << 20);
    EXPECT_EQ(echoed_by_all(*backend, job, 2), 58U * 2);
    size_t bytes = 0;
    for (const Event& allocation : events("allocate")) bytes += allocation.number("bytes");
    EXPECT_LT(bytes, size_t{60} << 20);
  };
  EXPECT_COMMAND(body, 0, "");
}

TEST_P(OwnProcess, HardwareEmulationGetsItsEnvironmentAndTinyLaunches) {
  const auto body = [&] {
    options.backend = BackendKind::kHwEmu;
    options.xclbin = card_folder() / "rtl.xclbin";
    fs::copy(test_image("driver_hw_emu"), options.xclbin, fs::copy_options::overwrite_existing);
    fs::remove(card_folder() / "emconfig.json");
    EXPECT_TRUE(fails<InputError>([&] { open(); }, {"no emconfig.json", "TARGET=hw_emu"}));
    std::ofstream(card_folder() / "emconfig.json") << "{}";
    EXPECT_EQ(echoed(open()->executor(0), echo_job("echo", 1024), 9), 9U);
    EXPECT_EQ(events("launch", "echo").size(), 3U);
    EXPECT_STREQ(std::getenv("XCL_EMULATION_MODE"), "hw_emu");
    EXPECT_STREQ(std::getenv("EMCONFIG_PATH"), card_folder().c_str());
  };
  EXPECT_COMMAND(body, 0, "");
}

TEST_P(OwnProcess, NoCardAndNoVitis) {
  if (!bound_cards().usable.empty()) GTEST_SKIP() << "this machine has a card";
  const auto body = [&] {
    EXPECT_TRUE(card_present());
    unsetenv(emulator::kCardFolderVariable);
    unsetenv("XILINX_VITIS");
    EXPECT_FALSE(card_present());
    const std::vector<TargetReport> targets = survey();
    EXPECT_FALSE(targets.at(0).available);
    EXPECT_NE(targets.at(1).detail.find("needs Vitis"), std::string::npos);
    EXPECT_NE(targets.at(2).detail.find("2 emulated devices"), std::string::npos);
    options.backend = BackendKind::kFpga;
    open();
  };
  EXPECT_COMMAND(body, 3, "no FPGA card was found[^\n]*\n");
}

TEST_P(OwnProcess, SoftwareEmulationIgnoresTheEnvironmentOfOtherTargets) {
  const auto body = [&] {
    unsetenv(emulator::kCardFolderVariable);
    setenv("XCL_EMULATION_MODE", "hw_emu", 1);
    setenv("XILINX_XRT", card_folder().c_str(), 1);
    EXPECT_EQ(echoed(open()->executor(0), echo_job(), 3), 3U);
    EXPECT_TRUE(events("launch").empty());
  };
  EXPECT_COMMAND(body, 0, "");
}

TEST_P(OwnProcess, ASecondKindOfDeviceIsRefused) {
  open();
  options.backend = BackendKind::kFpga;
  options.xclbin = test_image("driver_hw");
  EXPECT_TRUE(fails<DeviceError>([&] { open(); }, {"has used sw_emu", "fpga in another process"}));
}

TEST_P(OwnProcess, AForkedChildIsRefused) {
  open();
  const pid_t child = fork();
  if (child == 0) _exit(fails<DeviceError>([&] { open(); }, {"forked"}) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace pqaccel::device
