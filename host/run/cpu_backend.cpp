#include "host/run/cpu_backend.hpp"

#include <sched.h>

#include <deque>
#include <mutex>

#include "host/base/fork.hpp"
#include "host/base/interrupt.hpp"
#include "host/model/checkable.hpp"
#include "host/model/cpu.hpp"
#include "host/run/check.hpp"

namespace pqaccel {
namespace {

// A launch's records stay in a core's second-level cache.
constexpr size_t kLaunchBytes = size_t{512} << 10;

uint8_t* at_least(SecretBytes& buffer, size_t bytes) {
  if (buffer.size() < bytes) {
    const ForkShield shield;
    buffer.resize(bytes);
  }
  return buffer.data();
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(unsigned threads, bool check) : threads_(threads), check_(check) {}

  std::string description() const override {
    return "cpu (" + std::string(model::vector_unit()) + ", " + std::to_string(threads_) +
           (threads_ == 1 ? " thread)" : " threads)");
  }

  std::vector<std::string> kernels() const override { return {}; }

  size_t executor_count(std::string_view /*kernel*/) const override { return threads_; }

  Executor& executor(size_t index) override {
    const ForkShield shield;
    const std::lock_guard lock(mutex_);
    while (executors_.size() <= index) executors_.emplace_back(check_);
    return executors_[index];
  }

 private:
  unsigned threads_;
  bool check_;
  std::mutex mutex_;
  std::deque<CpuExecutor> executors_;
};

}  // namespace

size_t CpuExecutor::capacity(const Job& job) {
  return std::max<size_t>(1, kLaunchBytes / (job.in_bytes + job.out_bytes));
}

void CpuExecutor::clear() {
  for (SecretBytes* buffer : {&in_, &out_}) wipe(buffer->data(), buffer->size());
}

uint8_t* CpuExecutor::input(const Job& job, size_t count) {
  return at_least(in_, count * job.in_bytes);
}

const uint8_t* CpuExecutor::launch(const Job& job, size_t count, size_t first) {
  throw_if_interrupted();
  const ForkShield shield;
  uint8_t* out = at_least(out_, count * job.out_bytes);
  timeline::during("model", {"items", count}, [&] { job.model(in_.data(), out, count); });
  if (!check_) return out;
  const auto wrong =
      first_wrong_record(job, model::portable_twin(job.model), in_.data(), out, count);
  if (!wrong) return out;
  throw Mismatch(first + *wrong, "the result of " + job.kernel + " on the cpu (" +
                                     std::string(model::vector_unit()) +
                                     ") differs from the portable path's; set "
                                     "PQACCEL_SIMD=portable, and test this machine");
}

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::unique_ptr<Backend> open_cpu_backend(unsigned threads, bool check) {
  return std::make_unique<CpuBackend>(threads == 0 ? available_cores() : threads, check);
}

}  // namespace pqaccel
