// The driver module for XRT's native API. It uses only calls that XRT has had since 2.13.
#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#include <map>
#include <mutex>
#include <system_error>

#include "host/device/driver_module.hpp"
#include "host/device/modules/silence.hpp"

namespace pqaccel::device {
namespace {

class NativeChannel : public Channel {
 public:
  NativeChannel(const xrt::device& device, const xrt::kernel& kernel, const PortSizes& sizes,
                OnLaunchEnd on_end)
      : run_(kernel) {
    for (int port = 0; port < static_cast<int>(kPorts); ++port) {
      buffers_[port] = xrt::bo(device, sizes[port], kernel.group_id(port));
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

xrt::device device_at(unsigned index) {
  try {
    return xrt::device(index);
  } catch (const std::exception& error) {
    throw std::system_error(ENODEV, std::generic_category(), error.what());
  }
}

class NativeDevice : public ModuleDevice {
 public:
  NativeDevice(unsigned index, const uint8_t* xclbin)
      : device_(device_at(index)),
        uuid_(device_.load_xclbin(reinterpret_cast<const axlf*>(xclbin))) {}

  std::unique_ptr<Channel> open_channel(const std::string& unit, const PortSizes& sizes,
                                        OnLaunchEnd on_end) override {
    const std::lock_guard lock(mutex_);
    const xrt::kernel& kernel = kernels_.try_emplace(unit, device_, uuid_, unit).first->second;
    return std::make_unique<NativeChannel>(device_, kernel, sizes, std::move(on_end));
  }

 private:
  xrt::device device_;
  xrt::uuid uuid_;
  std::mutex mutex_;
  std::map<std::string, xrt::kernel> kernels_;  // each holds a shared context on its unit
};

std::unique_ptr<ModuleDevice> open_native(unsigned index, const uint8_t* xclbin, size_t /*bytes*/) {
  return std::make_unique<NativeDevice>(index, xclbin);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const DriverModule pqaccel_driver_module_v1{silence_xrt,
                                                                                      open_native};

}  // namespace pqaccel::device
