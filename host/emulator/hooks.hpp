// All that the driver knows of the emulator, beyond what XRT passes between them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pqaccel::emulator {

constexpr unsigned kDeviceCount = 2;

// The adapter plugs into a private interface of XRT 2.13, and corrupts memory under any other.
constexpr int kAdapterMinorVersion = 13;

// Names a folder. The emulator then stands in for a card and for hw_emu, shares its devices with
// other processes through the folder, and logs there what it does.
constexpr const char* kCardFolderVariable = "PQACCEL_EMULATED_CARD";

// XRT carries no text from a device to its host. This copies out, and forgets, why the launch with
// `ticket` failed, or with kLoadTicket why an xclbin was refused; it gives "" if nothing did.
using TakeFault = void(unsigned device, uint32_t ticket, char* text, size_t capacity);
constexpr const char* kTakeFaultSymbol = "pqaccel_emulator_take_fault";
constexpr uint32_t kLoadTicket = 0;

}  // namespace pqaccel::emulator
