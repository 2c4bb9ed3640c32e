#include "host/run/pipeline.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/base/interrupt.hpp"

namespace pqaccel {
namespace {

// Of the records in flight. Their text and parsed forms take about three times as much again.
constexpr size_t kRecordBudgetBytes = size_t{16} << 20;

class OrderedRun {
 public:
  OrderedRun(Backend& backend, size_t workers,
             const std::function<std::unique_ptr<Chunk>()>& make_chunk,
             const std::function<void()>& on_failure)
      : backend_(backend), workers_(workers), make_chunk_(make_chunk), on_failure_(on_failure) {}

  void run() {
    work(0);
    // Worker 0 has seen the end under take_mutex_, so no thread starts from here on.
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <typename Step>
  static std::exception_ptr attempt(Step&& step) {
    try {
      step();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void work(size_t worker) {
    std::unique_ptr<Chunk> chunk;
    while (true) {
      std::unique_lock taking(take_mutex_);
      if (ended_ || stopped_) return;
      std::exception_ptr failure = attempt([&] {
        throw_if_interrupted();
        if (!chunk) chunk = make_chunk_();
        ended_ = !chunk->take();
        if (!ended_) start_another_worker();
      });
      if (ended_) return;
      ended_ = failure != nullptr;
      const uint64_t turn = taken_++;
      taking.unlock();

      if (!failure) failure = attempt([&] { chunk->process(backend_.executor(worker)); });
      finish(turn, chunk.get(), failure);
    }
  }

  // Threads start as work appears, so a short stream pays for few.
  void start_another_worker() {
    const size_t next = threads_.size() + 1;
    if (next < workers_) threads_.emplace_back([this, next] { work(next); });
  }

  void finish(uint64_t turn, Chunk* chunk, std::exception_ptr failure) {
    std::unique_lock delivering(deliver_mutex_);
    turn_changed_.wait(delivering, [&] { return delivered_ == turn || stopped_; });
    if (stopped_) return;
    if (!failure) failure = attempt([&] { chunk->deliver(); });
    if (failure) {
      failure_ = failure;
      stopped_ = true;
      if (on_failure_) on_failure_();
    }
    ++delivered_;
    turn_changed_.notify_all();
  }

  Backend& backend_;
  const size_t workers_;
  const std::function<std::unique_ptr<Chunk>()>& make_chunk_;
  const std::function<void()>& on_failure_;

  std::mutex take_mutex_;
  std::vector<std::thread> threads_;
  uint64_t taken_ = 0;
  bool ended_ = false;

  std::mutex deliver_mutex_;
  std::condition_variable turn_changed_;
  uint64_t delivered_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> stopped_{false};
};

class RangeChunk final : public Chunk {
 public:
  struct Source {
    size_t next, end, step;
    const std::function<void(Executor&, size_t, size_t)>& process;
  };

  explicit RangeChunk(Source& source) : source_(source) {}

  bool take() override {
    first_ = source_.next;
    count_ = std::min(source_.step, source_.end - first_);
    source_.next += count_;
    return count_ != 0;
  }
  void process(Executor& executor) override { source_.process(executor, first_, count_); }
  void deliver() override {}

 private:
  Source& source_;
  size_t first_ = 0, count_ = 0;
};

}  // namespace

Spread spread_of(Backend& backend, const Job& job, uint64_t items) {
  const size_t workers = std::clamp<uint64_t>(items, 1, backend.executor_count(job.kernel));
  const uint64_t even_share = items / workers + (items % workers != 0 ? 1 : 0);
  const uint64_t affordable = kRecordBudgetBytes / workers / (job.in_bytes + job.out_bytes);
  const uint64_t launch = backend.executor(0).capacity(job);
  return {workers, std::max<uint64_t>(1, std::min({even_share, affordable, launch}))};
}

void run_in_order(Backend& backend, size_t workers,
                  const std::function<std::unique_ptr<Chunk>()>& make_chunk,
                  const std::function<void()>& on_failure) {
  OrderedRun(backend, workers, make_chunk, on_failure).run();
}

void run_ranges(Backend& backend, const Job& job, size_t items,
                const std::function<void(Executor&, size_t, size_t)>& process) {
  const Spread spread = spread_of(backend, job, items);
  RangeChunk::Source source{0, items, spread.chunk_items, process};
  run_in_order(backend, spread.workers, [&] { return std::make_unique<RangeChunk>(source); });
}

}  // namespace pqaccel
