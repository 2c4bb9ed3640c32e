#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "host/device/image.hpp"
#include "host/device/runtime.hpp"

namespace pqaccel::device {

// The devices of one backend, each programmed and past its known-answer test, and what their
// executors know in common. Safe to use from several threads.
class DevicePool {
 public:
  DevicePool(const Options& options, const Need& need);

  const Options options;
  const Target& target;
  const XrtSetup setup;
  const bool model_fills_gaps;  // whether it runs the jobs that the image has no kernel for

  const Image& image() const { return image_; }
  size_t size() const { return devices_.size(); }
  double timeout_seconds() const;

  // Executors take the devices in turn. Those of a failed device spread over the rest.
  std::shared_ptr<OpenDevice> device_for(size_t executor) const;

  // Stops using a device and warns, once. Returns false, and keeps it, if it is the last.
  bool retire(const OpenDevice& device, const std::string& reason);

  // Whether a result of this unit has matched the model.
  bool proven(const OpenDevice& device, const ComputeUnit& unit) const;
  void set_proven(const OpenDevice& device, const ComputeUnit& unit);

 private:
  Image image_;
  std::vector<std::shared_ptr<OpenDevice>> devices_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<OpenDevice>> working_;
  std::set<std::pair<const OpenDevice*, const ComputeUnit*>> proven_;
};

}  // namespace pqaccel::device
