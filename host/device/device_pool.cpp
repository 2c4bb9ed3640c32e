#include "host/device/device_pool.hpp"

#include <algorithm>
#include <cstring>

#include "host/device/image_folder.hpp"
#include "host/device/launcher.hpp"
#include "host/run/options.hpp"
#include "kernels/interface/sha3_layout.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::device {
namespace {

// A short --timeout is meant for the work, and should not fail the opening of a busy device.
constexpr double kLeastOpeningSeconds = 5;

const Options& checked(const Options& options) {
  if (options.devices.empty()) throw InputError("no device is named; give --device an index");
  const std::set<unsigned> distinct(options.devices.begin(), options.devices.end());
  if (distinct.size() != options.devices.size()) {
    throw InputError("--device names a device twice; name each once");
  }
  if (!(options.timeout_seconds >= 0)) {
    throw InputError("--timeout must be a positive number of seconds");
  }
  return options;
}

XrtSetup usable_setup(const Target& target) {
  require_same_target(target);
  XrtSetup setup = find_xrt_setup(target);
  if (!setup.problem.empty()) throw DeviceError(setup.problem);
  return setup;
}

std::string image_path(const Target& target, const Options& options, const Need& need) {
  if (!options.xclbin.empty()) return options.xclbin;
  return choose_image(target, need, loaded_uuids(target, options.devices.front()));
}

// SHA3-256("abc"), from NIST's examples for FIPS 202.
void run_known_answer(const std::shared_ptr<OpenDevice>& device, const ComputeUnit& unit,
                      double timeout_seconds) {
  constexpr uint8_t kDigest[32] = {0x3a, 0x98, 0x5d, 0xa7, 0x4f, 0xe2, 0x25, 0xb2, 0x04, 0x5c, 0x17,
                                   0x2d, 0x6b, 0xd3, 0x90, 0xbd, 0x85, 0x5f, 0x08, 0x6e, 0x3e, 0x9d,
                                   0x52, 0x5b, 0x46, 0xbf, 0xe2, 0x45, 0x11, 0x43, 0x15, 0x32};
  const layout::Sha3Shared shared{64, 64, {}};
  const struct {
    layout::Sha3Input header;
    char chunk[64];
  } record{{136, 3, layout::kSha3Suffix, {}, {}}, "abc"};

  Job job;
  job.shared.assign(bytes_of(shared).begin(), bytes_of(shared).end());
  job.in_bytes = sizeof record;
  job.out_bytes = sizeof(layout::Sha3Output) + shared.output_bytes;
  Launcher launcher(device, unit, job, 1);
  std::memcpy(launcher.input(), &record, sizeof record);
  const uint8_t* digest = launcher.run(job, 1, timeout_seconds) + sizeof(layout::Sha3Output);
  if (std::memcmp(digest, kDigest, sizeof kDigest) != 0) {
    throw DeviceError(device->name() + " failed the SHA-3 known-answer test; rebuild the xclbin, " +
                      "and if that does not help, " + device->remedy());
  }
}

}  // namespace

DevicePool::DevicePool(const Options& options, const Need& need)
    : options(checked(options)),
      target(target_of(options.backend)),
      setup(usable_setup(target)),
      model_fills_gaps(!need.kernel.empty()),
      image_(target, image_path(target, options, need), !options.xclbin.empty()) {
  if (model_fills_gaps) image_.units_of(need.kernel);
  for (const unsigned index : options.devices) {
    devices_.push_back(open_device(target, setup, options.api, index, image_));
    run_known_answer(devices_.back(), image_.units_of("sha3").front(),
                     std::max(timeout_seconds(), kLeastOpeningSeconds));
  }
  working_ = devices_;
  image_.release_bytes();
}

double DevicePool::timeout_seconds() const {
  return options.timeout_seconds > 0 ? options.timeout_seconds : target.timeout_seconds;
}

std::shared_ptr<OpenDevice> DevicePool::device_for(size_t executor) const {
  const std::lock_guard lock(mutex_);
  const auto& own = devices_[executor % size()];
  if (std::find(working_.begin(), working_.end(), own) != working_.end()) return own;
  return working_[executor / size() % working_.size()];
}

bool DevicePool::retire(const OpenDevice& device, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(working_.begin(), working_.end(),
                                  [&](const auto& working) { return working.get() == &device; });
  if (found == working_.end()) return true;
  if (working_.size() == 1) return false;
  working_.erase(found);
  warn(options,
       "warning: the other devices redo the work of " + device.name() + ", since " + reason);
  return true;
}

bool DevicePool::proven(const OpenDevice& device, const ComputeUnit& unit) const {
  const std::lock_guard lock(mutex_);
  return proven_.count({&device, &unit}) != 0;
}

void DevicePool::set_proven(const OpenDevice& device, const ComputeUnit& unit) {
  const std::lock_guard lock(mutex_);
  proven_.emplace(&device, &unit);
}

}  // namespace pqaccel::device
