#pragma once

#include <map>
#include <memory>

#include "host/device/device_pool.hpp"
#include "host/device/launcher.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel::device {

// Runs each kernel on the compute unit that its index selects, moves to another device when its
// own fails, and compares results with the model.
class DeviceExecutor : public Executor {
 public:
  DeviceExecutor(DevicePool& pool, size_t index)
      : pool_(pool), index_(index), model_(pool.options.check) {}

  size_t capacity(const Job& job) override;
  double kernel_seconds() const override { return kernel_seconds_; }

 protected:
  uint8_t* input(const Job& job, size_t count) override;
  const uint8_t* launch(const Job& job, size_t count, size_t first) override;

 private:
  bool is_left_to_model(const Job& job) const;
  const ComputeUnit& unit_for(const Job& job) const;
  std::unique_ptr<Launcher> new_launcher(const Job& job);
  void compare(const Job& job, Launcher& launcher, const uint8_t* out, size_t count, size_t first);

  DevicePool& pool_;
  size_t index_;
  CpuExecutor model_;
  double kernel_seconds_ = 0;
  // One for each kernel, so that a key stays on the device while another kernel runs.
  std::map<const ComputeUnit*, std::unique_ptr<Launcher>> launchers_;
};

}  // namespace pqaccel::device
