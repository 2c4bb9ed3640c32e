#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/run/executor.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel {

// The CPU, or devices loaded with one family's xclbin. Destroying it wipes their buffers.
class Backend {
 public:
  virtual ~Backend() = default;

  // For people: "cpu (avx512, 2 threads)", "sw_emu (XRT 2.13, native API, 1 device)".
  virtual std::string description() const = 0;

  // The kernels in the xclbin, without the interface version; empty for the CPU, which runs all.
  virtual std::vector<std::string> kernels() const = 0;

  // How many executors it takes to keep every core, or every compute unit of `kernel`, busy.
  virtual size_t executor_count(std::string_view kernel) const = 0;

  // Executor `index`, made at first use and owned by the backend. Any index may run any kernel;
  // consecutive ones use different compute units. Safe to call from several threads.
  virtual Executor& executor(size_t index) = 0;
};

// "auto", "fpga", "hw_emu", "sw_emu" or "cpu".
std::string_view name_of(BackendKind kind);

}  // namespace pqaccel
