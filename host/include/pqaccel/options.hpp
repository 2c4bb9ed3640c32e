#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pqaccel {

// kAuto takes a card if there is one with its xclbin built, else the CPU. A backend named here
// never falls back, nor does kAuto with devices other than the default.
enum class BackendKind { kAuto, kFpga, kHwEmu, kSwEmu, kCpu };

enum class HostApi { kXrt, kOpenCl };

using Seed = std::array<uint8_t, 32>;

struct Options {
  BackendKind backend = BackendKind::kAuto;
  HostApi api = HostApi::kXrt;
  std::string xclbin;                   // empty: the one built or installed with the library
  std::vector<unsigned> devices = {0};  // indices of the cards that share the work
  unsigned threads = 0;                 // of the CPU backend; 0: one per core
  bool check = false;                   // compare every result with an independent path
  double timeout_seconds = 0;           // for one launch; 0: a limit that suits the backend
  std::optional<Seed> seed;             // empty, or in a forked copy: randomness from the OS

  // Takes each warning, as one line, on any thread. If it is empty, they go to standard error.
  std::function<void(const std::string&)> on_warning = {};
  bool repeat_warnings = false;  // of a scheme or a width at every call, and not only the first
};

constexpr unsigned kMaxThreads = 1024, kMaxDevice = 255;
constexpr double kMaxTimeoutSeconds = 1e6;

// In any letter case. An unknown name is an InputError.
BackendKind backend_named(std::string_view name);
HostApi api_named(std::string_view name);

// Throws an InputError for options outside those limits, or for a bad PQACCEL_SIMD.
void check_options(const Options& options);

}  // namespace pqaccel
