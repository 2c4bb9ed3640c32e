// The way into the XRT driver, for a card, hw_emu and sw_emu alike.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/run/backend.hpp"

namespace pqaccel::device {

// Whether the kernel driver has bound a card. It does not load XRT, so it is quick.
bool card_present();

// What has yet to be installed or built before a card can run `family`; empty if nothing.
std::string missing_for_card(std::string_view family);

// options.backend is kFpga, kHwEmu or kSwEmu.
std::unique_ptr<Backend> open_device_backend(const Options& options, std::string_view family);

struct ImageReport {
  std::string family;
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
