// What differs between a card and the two kinds of emulation.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pqaccel/options.hpp"

namespace pqaccel::device {

struct Target {
  BackendKind kind;
  const char* backend;  // as --backend spells it
  const char* name;     // as Vitis does, and the folder under xclbin/
  const char* make_command;
  double timeout_seconds;
  // Bounds on one launch, which holds one item at the least.
  size_t launch_bytes;
  uint64_t launch_work;
};

inline constexpr Target kTargets[] = {
    {BackendKind::kFpga, "fpga", "hw", "make xclbin TARGET=hw PLATFORM=<card>", 60, 2 << 20,
     uint64_t{1} << 32},
    {BackendKind::kHwEmu, "hw_emu", "hw_emu", "make xclbin TARGET=hw_emu PLATFORM=<card>", 3600,
     8 << 10, uint64_t{1} << 16},
    {BackendKind::kSwEmu, "sw_emu", "sw_emu", "make xclbin TARGET=sw_emu", 60, 1 << 20,
     uint64_t{1} << 25},
};

// `kind` is kFpga, kHwEmu or kSwEmu.
constexpr const Target& target_of(BackendKind kind) {
  return kTargets[kind == BackendKind::kFpga ? 0 : kind == BackendKind::kHwEmu ? 1 : 2];
}

}  // namespace pqaccel::device
