// The driver module for XRT's native API.
#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

// This header came with 2.19. Later releases deprecate a kernel that has no hardware context.
#if __has_include(<xrt/detail/ert.h>)
#include <xrt/experimental/xrt_xclbin.h>
#include <xrt/xrt_hw_context.h>
#define PQACCEL_HW_CONTEXT
#endif

#include <map>
#include <mutex>
#include <system_error>

#include "host/device/driver_module.hpp"
#include "host/device/modules/silence.hpp"

namespace pqaccel::device {
namespace {

// A device with an xclbin on it.
#ifdef PQACCEL_HW_CONTEXT
class Programmed {
 public:
  Programmed(xrt::device device, const axlf* xclbin)
      : context_(device, device.register_xclbin(xrt::xclbin(xclbin))) {}

  xrt::kernel kernel(const std::string& unit) const { return {context_, unit}; }
  xrt::bo buffer(size_t bytes, xrt::memory_group bank) const { return {context_, bytes, bank}; }

 private:
  xrt::hw_context context_;
};
#else
class Programmed {
 public:
  Programmed(xrt::device device, const axlf* xclbin)
      : device_(std::move(device)), uuid_(device_.load_xclbin(xclbin)) {}

  xrt::kernel kernel(const std::string& unit) const { return {device_, uuid_, unit}; }
  xrt::bo buffer(size_t bytes, xrt::memory_group bank) const { return {device_, bytes, bank}; }

 private:
  xrt::device device_;
  xrt::uuid uuid_;
};
#endif

class NativeChannel : public Channel {
 public:
  NativeChannel(const Programmed& device, const xrt::kernel& kernel, const PortSizes& sizes,
                OnLaunchEnd on_end)
      : run_(kernel) {
    for (int port = 0; port < static_cast<int>(kPorts); ++port) {
      buffers_[port] = device.buffer(sizes[port], kernel.group_id(port));
      run_.set_arg(port, buffers_[port]);
    }
    // A callback, because run.wait(timeout) starts afresh whenever any other launch ends.
    run_.add_callback(
        ERT_CMD_STATE_COMPLETED,
        [on_end = std::move(on_end)](const void* /*run*/, ert_cmd_state state, void* /*data*/) {
          on_end(state == ERT_CMD_STATE_COMPLETED);
        },
        nullptr);
  }

  uint8_t* host(Port port) override { return buffers_[port].map<uint8_t*>(); }

  void upload(Port port, size_t bytes) override {
    buffers_[port].sync(XCL_BO_SYNC_BO_TO_DEVICE, bytes, 0);
  }

  void download(Port port, size_t bytes) override {
    buffers_[port].sync(XCL_BO_SYNC_BO_FROM_DEVICE, bytes, 0);
  }

  void start(const Scalars& scalars) override {
    int argument = kPorts;
    for (uint32_t value : scalars) run_.set_arg(argument++, value);
    run_.start();
  }

 private:
  std::array<xrt::bo, kPorts> buffers_;
  xrt::run run_;
};

xrt::device device_at(const DevicePlace& place) {
  try {
    return place.address.empty() ? xrt::device(place.index) : xrt::device(place.address);
  } catch (const std::exception& error) {
    throw std::system_error(ENODEV, std::generic_category(), error.what());
  }
}

class NativeDevice : public ModuleDevice {
 public:
  NativeDevice(const DevicePlace& place, const uint8_t* xclbin)
      : device_(device_at(place), reinterpret_cast<const axlf*>(xclbin)) {}

  std::unique_ptr<Channel> open_channel(const std::string& unit, const PortSizes& sizes,
                                        OnLaunchEnd on_end) override {
    const std::lock_guard lock(mutex_);
    if (kernels_.count(unit) == 0) kernels_.emplace(unit, device_.kernel(unit));
    return std::make_unique<NativeChannel>(device_, kernels_.at(unit), sizes, std::move(on_end));
  }

 private:
  Programmed device_;
  std::mutex mutex_;
  std::map<std::string, xrt::kernel> kernels_;  // each holds a shared context on its unit
};

std::unique_ptr<ModuleDevice> open_native(const DevicePlace& place, const uint8_t* xclbin,
                                          size_t /*bytes*/) {
  return std::make_unique<NativeDevice>(place, xclbin);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const DriverModule pqaccel_driver_module_v2{silence_xrt,
                                                                                      open_native};

}  // namespace pqaccel::device
