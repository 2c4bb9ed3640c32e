// XRT inside this process. XRT takes one driver library for life, so the first target stays.
#pragma once

#include <memory>
#include <string>

#include "host/device/driver_module.hpp"
#include "host/device/image.hpp"
#include "host/device/xrt_setup.hpp"

namespace pqaccel::device {

// A device that holds an image. Backends that ask for the same one share it.
struct OpenDevice {
  unsigned index;
  HostApi api;
  std::string uuid;
  bool emulated;
  std::unique_ptr<ModuleDevice> module;

  std::string name() const { return "device " + std::to_string(index); }

  // The emulator's account of a failed launch, if it has one.
  std::string fault(uint32_t ticket) const;

  // What frees a compute unit that is stuck, or a device that is failing.
  std::string remedy() const;
};

// Whether XRT was loaded by a process of which this one is a fork.
bool is_forked_from_driver();

// Throws if so. It takes no lock.
void require_not_forked();

// Throws if this process has loaded XRT for another target, or was forked after that.
void require_same_target(const Target& target);

// Text that holds, in hex, the UUID of the image on a device, if that can be known without XRT.
std::string loaded_uuids(const Target& target, unsigned index);

// Loads XRT if need be, and programs the device unless it holds the image already.
std::shared_ptr<OpenDevice> open_device(const Target& target, const XrtSetup& setup, HostApi api,
                                        unsigned index, const Image& image);

}  // namespace pqaccel::device
