// Finds the XRT and the driver library for a target, without loading them.
#pragma once

#include <filesystem>
#include <string>

#include "host/device/target.hpp"

namespace pqaccel::device {

struct XrtSetup {
  std::string problem;  // why the target cannot run, with the fix; if empty, the rest is set
  std::string version;  // "2.13"
  std::filesystem::path library_folder;
  std::filesystem::path prefix;  // for XILINX_XRT
  std::filesystem::path driver;  // the library through which XRT reaches the device
  bool emulator = false;         // `driver` is the project's own
};

XrtSetup find_xrt_setup(const Target& target);

std::filesystem::path module_path(HostApi api);

// Whether the environment asks the emulator to stand in for a card and for hw_emu.
bool emulator_stands_in();

}  // namespace pqaccel::device
