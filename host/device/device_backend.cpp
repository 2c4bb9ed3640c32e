#include "host/device/device_backend.hpp"

#include "host/device/device_executor.hpp"
#include "host/device/launch_size.hpp"

namespace pqaccel::device {
namespace {

using Executors = std::map<size_t, DeviceExecutor>;

class DeviceBackend : public Backend {
 public:
  DeviceBackend(const Options& options, const Need& need) : pool_(options, need) {}

  // A forked child shares the parent's buffers, so it must neither wipe nor free them.
  ~DeviceBackend() override {
    if (!is_forked_from_driver()) return;
    [[maybe_unused]] const Executors* abandoned = executors_.release();
  }

  std::string description() const override {
    const bool stand_in = pool_.setup.emulator && pool_.target.kind != BackendKind::kSwEmu;
    return std::string(pool_.target.backend) + " (" + (stand_in ? "emulated stand-in, " : "") +
           "XRT " + pool_.setup.version + ", " +
           (pool_.options.api == HostApi::kXrt ? "native API, " : "OpenCL, ") +
           std::to_string(pool_.size()) + (pool_.size() == 1 ? " device)" : " devices)");
  }

  std::vector<std::string> kernels() const override { return pool_.image().kernels(); }

  size_t executor_count(std::string_view kernel) const override {
    return kLaunchesPerUnit * pool_.image().units_of(kernel).size() * pool_.size();
  }

  size_t record_budget_bytes() const override {
    const bool card = pool_.target.kind == BackendKind::kFpga;
    return card ? kCardStreamBytes * pool_.size() : Backend::record_budget_bytes();
  }

  Executor& executor(size_t index) override {
    require_not_forked();  // before any lock, which a thread of the parent may hold
    const std::lock_guard lock(mutex_);
    return executors_->try_emplace(index, pool_, index).first->second;
  }

 private:
  DevicePool pool_;
  std::mutex mutex_;
  std::unique_ptr<Executors> executors_ = std::make_unique<Executors>();
};

}  // namespace

std::unique_ptr<Backend> open_device_backend(const Options& options, const Need& need) {
  return std::make_unique<DeviceBackend>(options, need);
}

}  // namespace pqaccel::device
