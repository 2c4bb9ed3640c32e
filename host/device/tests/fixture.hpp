// Runs the driver through stock XRT on the emulator, under either API, and reads what the card saw.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>
#include <optional>

#include "host/base/install_tree.hpp"
#include "host/device/cards.hpp"
#include "host/device/device_backend.hpp"
#include "host/device/xrt_setup.hpp"
#include "host/emulator/hooks.hpp"

namespace pqaccel::device {

namespace fs = std::filesystem;

inline std::string test_image(const std::string& name) {
  return install_root() / "tests" / "xclbin" / (name + ".xclbin");
}

// One folder serves the whole run, and the processes that death tests start inherit it.
inline const fs::path& card_folder() {
  static const struct Folder {
    fs::path path;
    bool own = false;
    Folder() {
      const char* inherited = std::getenv("PQACCEL_TEST_CARD");
      own = inherited == nullptr;
      std::string name = own ? ::testing::TempDir() + "pqaccel-card-XXXXXX" : inherited;
      path = own ? mkdtemp(name.data()) : name;
      setenv("PQACCEL_TEST_CARD", path.c_str(), 1);
    }
    ~Folder() {
      if (own) fs::remove_all(path);
    }
  } folder;
  return folder.path;
}

// A line of the emulator's log.
struct Event {
  std::string line;

  std::string text(const std::string& key) const {
    const size_t start = line.find('"' + key + "\":") + key.size() + 3;
    return line.substr(start, line.find_first_of(",}", start) - start);
  }
  size_t number(const std::string& key) const { return std::stoull(text(key)); }
  bool flag(const std::string& key) const { return text(key) == "true"; }
};

inline std::vector<Event> events(const std::string& kind, const std::string& containing = "") {
  std::vector<Event> found;
  std::ifstream log(card_folder() / "events.jsonl");
  for (Event event; std::getline(log, event.line) && !log.eof();) {
    const bool wanted = event.text("event") == '"' + kind + '"';
    if (wanted && event.line.find(containing) != std::string::npos) found.push_back(event);
  }
  return found;
}

// For any of the test kernels, which all echo when they work.
inline Job echo_job(const std::string& kernel = "echo", size_t record_bytes = 64,
                    uint8_t key = 0x5a) {
  Job job;
  job.kernel = kernel;
  job.shared.assign(64, key);
  job.in_bytes = job.out_bytes = record_bytes;
  job.model = [=](const uint8_t* in, uint8_t* out, size_t count) {
    for (size_t i = 0; i < count * record_bytes; ++i) out[i] = in[i] ^ key;
  };
  return job;
}

// Returns how many of the items came back right. The `wrong` kernel spoils item `marked`.
inline size_t echoed(Executor& executor, const Job& job, size_t count, size_t marked = SIZE_MAX) {
  const size_t tail = job.in_bytes - sizeof(size_t);
  const size_t mask = job.shared.empty() ? 0 : job.shared[0] * (SIZE_MAX / 0xff);
  size_t right = 0;
  executor.run(
      job, count,
      [&](size_t item, uint8_t* record) {
        record[0] = item == marked ? 0xff : 0;
        std::memcpy(record + tail, &item, sizeof item);
      },
      [&](size_t item, const uint8_t* record) {
        const size_t expected = item ^ mask;
        right += std::memcmp(record + tail, &expected, sizeof expected) == 0;
      });
  return right;
}

// The same on each of the backend's executors at once; returns the total.
inline size_t echoed_by_all(Backend& backend, const Job& job, size_t count) {
  std::vector<std::future<size_t>> runs;
  for (size_t i = 0; i < backend.executor_count(job.kernel); ++i) {
    runs.push_back(
        std::async(std::launch::async, [&, i] { return echoed(backend.executor(i), job, count); }));
  }
  size_t right = 0;
  for (auto& run : runs) right += run.get();
  return right;
}

// Whether `action` throws an Expected whose one line of text holds every one of `parts`.
template <typename Expected>
::testing::AssertionResult fails(const std::function<void()>& action,
                                 std::initializer_list<std::string> parts) {
  try {
    action();
  } catch (const Expected& error) {
    const std::string text = error.what();
    const auto said = [&](const std::string& part) { return text.find(part) != text.npos; };
    if (!said("\n") && std::all_of(parts.begin(), parts.end(), said)) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the message is: " << text;
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

inline void skip_outside_ci(const std::string& reason) {
  const char* ci = std::getenv("CI");
  if (ci != nullptr && std::string_view(ci) == "true") FAIL() << reason;
  GTEST_SKIP() << reason;
}

class DriverTest : public ::testing::TestWithParam<HostApi> {
 protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, not a fork of XRT's threads
    setenv(emulator::kCardFolderVariable, card_folder().c_str(), 1);
    const std::string problem = find_xrt_setup(target_of(BackendKind::kSwEmu)).problem;
    if (!problem.empty()) return skip_outside_ci(problem);
    if (!fs::exists(module_path(GetParam()))) return skip_outside_ci("built without OpenCL");
    for (const char* name : {"events.jsonl", "device0.fail", "device1.fail", "device0.stall",
                             "device1.stall", "device0.foreign"}) {
      fs::remove(card_folder() / name);
    }
    options.backend = BackendKind::kSwEmu;
    options.api = GetParam();
    options.xclbin = test_image("driver");
  }

  std::unique_ptr<Backend> open() const { return open_device_backend(options, {"absent_family"}); }

  static void inject(const char* fault) { std::ofstream{card_folder() / fault}; }
  static void lift(const char* fault) { fs::remove(card_folder() / fault); }

  static void await_launches(size_t count, const std::string& unit) {
    while (events("launch", unit).size() < count) usleep(1000);
  }

  Options options;
};

inline std::string api_name(const ::testing::TestParamInfo<HostApi>& info) {
  return info.param == HostApi::kXrt ? "Native" : "OpenCl";
}

#define PQACCEL_ON_BOTH_APIS(NAME) \
  INSTANTIATE_TEST_SUITE_P(, NAME, ::testing::Values(HostApi::kXrt, HostApi::kOpenCl), api_name)

}  // namespace pqaccel::device
