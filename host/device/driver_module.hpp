// What the driver needs from XRT. Two modules, loaded on demand, supply it: one through the native
// API and one through OpenCL. They report errors by exception, as std::system_error where XRT
// gives an errno value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace pqaccel::device {

// A kernel's buffers, numbered as its arguments are.
enum Port : unsigned { kShared, kIn, kOut, kPorts };

using PortSizes = std::array<size_t, kPorts>;

// The arguments after the buffers: shared_words, in_words, out_words, count, ticket.
using Scalars = std::array<uint32_t, 5>;

// Called on one of XRT's threads when a launch ends. OpenCL says `ok` of a failed kernel too.
using OnLaunchEnd = std::function<void(bool ok)>;

constexpr size_t kPageBytes = 4096;

// Three buffers in one compute unit's banks, and one launch at a time over them. It must not be
// destroyed while a launch runs, nor outlive its device.
class Channel {
 public:
  virtual ~Channel() = default;

  // The host's copy of a buffer, page aligned.
  virtual uint8_t* host(Port port) = 0;

  // Both move the first `bytes` bytes and return when that is done, even while a launch runs.
  virtual void upload(Port port, size_t bytes) = 0;
  virtual void download(Port port, size_t bytes) = 0;

  virtual void start(const Scalars& scalars) = 0;
};

// A programmed device. From its first channel to its destruction it holds a context, and so the
// kernel driver refuses any other xclbin.
class ModuleDevice {
 public:
  virtual ~ModuleDevice() = default;

  // `unit` is "KERNEL:{INSTANCE}". Sizes are whole pages. Safe to call from several threads.
  virtual std::unique_ptr<Channel> open_channel(const std::string& unit, const PortSizes& sizes,
                                                OnLaunchEnd on_end) = 0;
};

// XRT's releases number cards differently, so a card is found by its address.
struct DevicePlace {
  unsigned index;
  std::string address;  // on PCIe; empty in emulation
};

struct DriverModule {
  // Turns XRT's own messages off. Comes before any other use of XRT.
  void (*silence)();
  // Gives ENODEV if XRT cannot open the device. The xclbin must have been validated.
  std::unique_ptr<ModuleDevice> (*open)(const DevicePlace& place, const uint8_t* xclbin,
                                        size_t bytes);
};

// The name under which a module exports its DriverModule.
constexpr const char* kDriverModuleSymbol = "pqaccel_driver_module_v2";

}  // namespace pqaccel::device
