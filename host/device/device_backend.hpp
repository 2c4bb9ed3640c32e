// The way into the XRT driver, for a card, hw_emu and sw_emu alike.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/run/backend.hpp"

namespace pqaccel::device {

// Whether there is a card that this process can use. It does not load XRT, so it is quick.
bool card_present();

// What has yet to be installed or built before a card can meet the need; empty if nothing.
std::string missing_for_card(const Need& need);

// For these, options.backend is kFpga, kHwEmu or kSwEmu.
std::unique_ptr<Backend> open_device_backend(const Options& options, const Need& need);

// The kernels of options.xclbin, or else of all the target's images that can be used.
std::vector<std::string> built_kernels(const Options& options);

struct ImageReport {
  std::string name;
  std::string path;
  std::vector<std::string> kernels;
  std::string problem;  // why it cannot be used; empty if it can
};

struct TargetReport {
  BackendKind kind;
  bool available = false;
  std::string detail;  // the cards or the XRT found, or else what to install or build
  std::vector<ImageReport> images;
};

// What fpga, hw_emu and sw_emu can run here. It programs nothing.
std::vector<TargetReport> survey();

}  // namespace pqaccel::device
