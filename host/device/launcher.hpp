#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "host/device/runtime.hpp"
#include "host/run/job.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::device {

// Buffers on one compute unit, and the steps of a launch over them: upload, run against a
// deadline, download, check the receipt. Destroying it wipes the buffers on host and device.
class Launcher {
 public:
  // With room for `items` of the job's records.
  Launcher(std::shared_ptr<OpenDevice> device, const ComputeUnit& unit, const Job& job,
           size_t items);
  ~Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  // False too once a launch was given up on: it may still run, or have left results behind.
  bool can_run(const Job& job, size_t items) const;

  const OpenDevice& device() const;
  uint8_t* input();

  // Returns the output records. Throws DeviceError or Interrupted.
  const uint8_t* run(const Job& job, size_t items, double timeout_seconds);

  // Of the last run, without its transfers.
  double kernel_seconds() const { return kernel_time_.count(); }

  struct Resources;

 private:
  void wait(double timeout_seconds);
  // Returns the cycles that the receipt reports.
  uint64_t fetch_results(size_t record_bytes, const layout::Receipt& expected);
  [[noreturn]] void fail(const std::string& cause) const;

  std::unique_ptr<Resources> resources_;
  std::string where_;  // "UNIT on device N"
  uint64_t uploaded_job_ = 0;
  bool gave_up_ = false;
  std::chrono::steady_clock::time_point started_;
  std::chrono::duration<double> kernel_time_{};
};

// Whether a launch whose Launcher is gone still runs on the device. Frees those that have ended.
bool has_unfinished_launch(unsigned device_index);

}  // namespace pqaccel::device
