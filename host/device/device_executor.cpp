#include "host/device/device_executor.hpp"

#include "host/device/launch_size.hpp"
#include "host/run/check.hpp"

namespace pqaccel::device {

bool DeviceExecutor::is_left_to_model(const Job& job) const {
  return pool_.model_fills_gaps && pool_.image().find_units(job.kernel) == nullptr;
}

const ComputeUnit& DeviceExecutor::unit_for(const Job& job) const {
  const std::vector<ComputeUnit>& units = pool_.image().units_of(job.kernel);
  return units[index_ / pool_.size() % units.size()];
}

size_t DeviceExecutor::capacity(const Job& job) {
  if (is_left_to_model(job)) return model_.capacity(job);
  const size_t units = pool_.image().units_of(job.kernel).size();
  const bool guest = index_ >= kLaunchesPerUnit * units * pool_.size();
  const LaunchRoom room{pool_.size(), pool_.image().unit_count(), unit_for(job).bank_share, guest};
  return items_per_launch(pool_.target, room, job);
}

// Sized for a full launch, so that buffers grow between jobs and never within one.
std::unique_ptr<Launcher> DeviceExecutor::new_launcher(const Job& job) {
  const ComputeUnit& unit = unit_for(job);
  const size_t items = capacity(job);
  for (;;) {
    const std::shared_ptr<OpenDevice> device = pool_.device_for(index_);
    try {
      return std::make_unique<Launcher>(device, unit, job, items);
    } catch (const DeviceError& error) {
      if (!pool_.retire(*device, error.what())) throw;
    }
  }
}

uint8_t* DeviceExecutor::input(const Job& job, size_t count) {
  require_not_forked();
  if (is_left_to_model(job)) return model_.input(job, count);
  std::unique_ptr<Launcher>& launcher = launchers_[&unit_for(job)];
  if (!launcher || &launcher->device() != pool_.device_for(index_).get() ||
      !launcher->can_run(job, capacity(job))) {
    launcher.reset();  // first, since the bank may not hold both
    launcher = new_launcher(job);
  }
  return launcher->input();
}

const uint8_t* DeviceExecutor::launch(const Job& job, size_t count, size_t first) {
  if (is_left_to_model(job)) return model_.launch(job, count, first);
  const ComputeUnit& unit = unit_for(job);
  std::unique_ptr<Launcher>& launcher = launchers_.at(&unit);
  const uint8_t* out = nullptr;
  while (out == nullptr) {
    try {
      out = launcher->run(job, count, pool_.timeout_seconds());
    } catch (const DeviceError& error) {
      if (!pool_.retire(launcher->device(), error.what())) throw;
      std::unique_ptr<Launcher> replacement = new_launcher(job);
      std::memcpy(replacement->input(), launcher->input(), count * job.in_bytes);
      launcher = std::move(replacement);
    }
  }
  kernel_seconds_ += launcher->kernel_seconds();
  if (pool_.options.check) {
    compare(job, *launcher, out, count, first);
  } else if (!pool_.proven(launcher->device(), unit)) {
    compare(job, *launcher, out, 1, first);
    pool_.set_proven(launcher->device(), unit);
  }
  return out;
}

void DeviceExecutor::compare(const Job& job, Launcher& launcher, const uint8_t* out, size_t count,
                             size_t first) {
  const auto wrong = first_wrong_record(job, job.model, launcher.input(), out, count);
  if (!wrong) return;
  throw Mismatch(first + *wrong, "the result of " + unit_for(job).instance + " on " +
                                     launcher.device().name() +
                                     " differs from the software model's; use --backend cpu, and "
                                     "run `pqaccel selftest` on this device and xclbin");
}

}  // namespace pqaccel::device
