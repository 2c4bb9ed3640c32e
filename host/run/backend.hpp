#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/run/executor.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel {

// What a backend is opened for. With a kernel, any image that holds it will do, and the jobs around
// it run on the model if the image lacks them. Without one, every job runs on the family's image.
struct Need {
  std::string_view family;  // the default image: "tesla", for example
  std::string_view kernel = {};
};

// A job names its parameter set, as in ml_dsa_65_sign. This gives ml_dsa_sign, the name of a kernel
// that serves every set.
std::string kernel_for_any_set(std::string_view kernel);

// Whether a kernel built under the name `built` runs the jobs of `wanted`.
bool serves(std::string_view built, std::string_view wanted);

// The CPU, or devices loaded with one xclbin. Destroying it wipes their buffers.
class Backend {
 public:
  virtual ~Backend() = default;

  // For people: "cpu (avx512, 2 threads)", "sw_emu (XRT 2.13, native API, 1 device)".
  virtual std::string description() const = 0;

  // The kernels in the xclbin, without the interface version; empty for the CPU, which runs all.
  virtual std::vector<std::string> kernels() const = 0;

  // How many executors it takes to keep every core, or every compute unit of `kernel`, busy.
  virtual size_t executor_count(std::string_view kernel) const = 0;

  // For the records that a stream has in flight. Their text and parsed forms take about three times
  // as much again.
  virtual size_t record_budget_bytes() const { return size_t{16} << 20; }

  // Executor `index`, made at first use and owned by the backend. Any index may run any kernel;
  // consecutive ones use different compute units. Safe to call from several threads.
  virtual Executor& executor(size_t index) = 0;
};

// "auto", "fpga", "hw_emu", "sw_emu" or "cpu".
std::string_view name_of(BackendKind kind);

}  // namespace pqaccel
