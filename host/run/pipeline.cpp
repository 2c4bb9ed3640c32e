#include "host/run/pipeline.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "host/base/interrupt.hpp"

namespace pqaccel {
namespace {

size_t spare_chunks(size_t workers) { return workers == 1 ? 0 : 1 + workers / 4; }

// A worker that finishes out of turn leaves its chunk for the one before it to deliver, and goes on
// with a spare. It waits only when there is none.
class OrderedRun {
 public:
  OrderedRun(Backend& backend, size_t workers, size_t spares,
             std::function<std::unique_ptr<Chunk>()> make_chunk, std::function<void()> on_failure)
      : backend_(backend),
        workers_(workers),
        make_chunk_(std::move(make_chunk)),
        on_failure_(std::move(on_failure)),
        finished_(workers + spares),
        idle_(finished_.size()) {}

  void run() {
    work(0);
    // Worker 0 has seen the end under take_mutex_, so no thread starts from here on.
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Piece {
    std::unique_ptr<Chunk> chunk;
    std::exception_ptr failure;
  };

  template <typename Step>
  static std::exception_ptr attempt(const char* name, Step&& step) {
    try {
      CancellationPoint::reached();
      timeline::during(name, {}, step);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void work(size_t worker) {
    if (worker != 0) timeline::name_thread("worker " + std::to_string(worker));
    while (true) {
      Piece piece{idle_chunk(), nullptr};
      std::unique_lock taking(take_mutex_);
      if (ended_) return;
      bool took = false;
      piece.failure = attempt("read", [&] {
        throw_if_interrupted();
        if (!piece.chunk) piece.chunk = make_chunk_();
        took = piece.chunk->take();
        if (took) start_another_worker();
      });
      if (!took || piece.failure) ended_ = true;
      if (!took && !piece.failure) return;
      const uint64_t turn = taken_++;
      taking.unlock();

      if (!piece.failure) {
        piece.failure =
            attempt("process", [&] { piece.chunk->process(backend_.executor(worker)); });
      }
      if (piece.failure) ended_ = true;
      finish(turn, std::move(piece));
    }
  }

  // Threads start as work appears, so a short stream pays for few.
  void start_another_worker() {
    const size_t next = threads_.size() + 1;
    try {
      if (next < workers_) threads_.emplace_back([this, next] { work(next); });
    } catch (const std::system_error&) {
      // The system has no thread to give, and those that run can do it all.
    }
  }

  // Null if it is yet to be made. All are used in rotation, so memory is at its peak from the
  // start.
  std::unique_ptr<Chunk> idle_chunk() {
    std::unique_lock lock(deliver_mutex_);
    if (idle_.empty()) {
      const timeline::Span span("wait for turn");
      chunk_freed_.wait(lock, [&] { return !idle_.empty() || failure_; });
    }
    if (failure_) return nullptr;
    std::unique_ptr<Chunk> chunk = std::move(idle_.front());
    idle_.pop_front();
    return chunk;
  }

  // Delivers all that is due. While one worker does, the place of the next turn stays empty, and so
  // no other starts to.
  void finish(uint64_t turn, Piece piece) {
    std::unique_lock lock(deliver_mutex_);
    place_of(turn) = std::move(piece);
    while (std::optional<Piece> due = std::exchange(place_of(delivered_), std::nullopt)) {
      lock.unlock();
      if (!due->failure) due->failure = attempt("write", [&] { due->chunk->deliver(); });
      lock.lock();
      if (due->failure) return stop(due->failure);
      ++delivered_;
      idle_.push_back(std::move(due->chunk));
      chunk_freed_.notify_one();
    }
  }

  // Each turn that is taken and not delivered holds a chunk, so no two share a place.
  std::optional<Piece>& place_of(uint64_t turn) { return finished_[turn % finished_.size()]; }

  void stop(const std::exception_ptr& failure) {
    failure_ = failure;
    ended_ = true;
    if (on_failure_) on_failure_();
    chunk_freed_.notify_all();
  }

  Backend& backend_;
  const size_t workers_;
  const std::function<std::unique_ptr<Chunk>()> make_chunk_;
  const std::function<void()> on_failure_;
  std::atomic<bool> ended_{false};  // nothing more is to be taken

  std::mutex take_mutex_;
  std::vector<std::thread> threads_;
  uint64_t taken_ = 0;

  std::mutex deliver_mutex_;
  std::condition_variable chunk_freed_;
  std::vector<std::optional<Piece>> finished_;
  std::deque<std::unique_ptr<Chunk>> idle_;
  uint64_t delivered_ = 0;
  std::exception_ptr failure_;
};

class RangeChunk final : public Chunk {
 public:
  struct Source {
    size_t next, end;
    Spread spread;
    const std::function<void(Executor&, size_t, size_t)>& process;
  };

  explicit RangeChunk(Source& source) : source_(source) {}

  // Ranges shrink towards the end, so that the workers finish together.
  bool take() override {
    first_ = source_.next;
    const size_t left = source_.end - first_, most = source_.spread.chunk_items;
    const size_t wanted =
        std::max({left / (2 * source_.spread.workers - 1), most / 8, kLeastItems});
    count_ = std::min({wanted, most, left});
    source_.next += count_;
    return count_ != 0;
  }
  void process(Executor& executor) override { source_.process(executor, first_, count_); }
  void deliver() override {}

 private:
  static constexpr size_t kLeastItems = 32;  // fewer would leave vector lanes empty

  Source& source_;
  size_t first_ = 0, count_ = 0;
};

}  // namespace

Spread spread_of(Backend& backend, const Job& job, uint64_t items) {
  const size_t workers = std::clamp<uint64_t>(items, 1, backend.executor_count(job.kernel));
  const uint64_t even_share = items / workers + (items % workers != 0 ? 1 : 0);
  const uint64_t affordable = backend.record_budget_bytes() / (workers + spare_chunks(workers)) /
                              (job.in_bytes + job.out_bytes);
  const uint64_t launch = backend.executor(0).capacity(job);
  return {workers, std::max<uint64_t>(1, std::min({even_share, affordable, launch}))};
}

void run_in_order(Backend& backend, size_t workers,
                  const std::function<std::unique_ptr<Chunk>()>& make_chunk,
                  const std::function<void()>& on_failure) {
  if (workers != 1) {
    return OrderedRun(backend, workers, spare_chunks(workers), make_chunk, on_failure).run();
  }
  try {
    const std::unique_ptr<Chunk> chunk = make_chunk();
    const auto take = [&] {
      CancellationPoint::reached();
      throw_if_interrupted();
      return chunk->take();
    };
    while (timeline::during("read", {}, take)) {
      timeline::during("process", {}, [&] { chunk->process(backend.executor(0)); });
      timeline::during("write", {}, [&] { chunk->deliver(); });
    }
  } catch (...) {
    if (on_failure) on_failure();
    throw;
  }
}

void run_ranges(Backend& backend, const Job& job, size_t items,
                const std::function<void(Executor&, size_t, size_t)>& process) {
  const Spread spread = spread_of(backend, job, items);
  RangeChunk::Source source{0, items, spread, process};
  const size_t spares = 8 * spread.workers;  // they hold nothing
  OrderedRun(backend, spread.workers, spares, [&] { return std::make_unique<RangeChunk>(source); },
             {})
      .run();
}

}  // namespace pqaccel
