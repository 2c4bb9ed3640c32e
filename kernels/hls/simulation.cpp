#include "kernels/hls/simulation.hpp"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <exception>
#include <list>
#include <memory>
#include <new>
#include <string>

// Null unless AddressSanitizer is linked in. It must be told of every change of stack.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __asan_unpoison_memory_region

namespace pqaccel::kernel::sim {
namespace {

namespace context = boost::context;

constexpr size_t kStackBytes = size_t{1} << 20;
constexpr size_t kOuterStackBytes = 5 * kStackBytes;  // a core holds what outlasts its regions
constexpr size_t kGuardBytes = size_t{1} << 16;

thread_local uint8_t stale_byte = 0;
thread_local Clock running_clock;

struct StackRange {
  const void* bottom = nullptr;
  size_t bytes = 0;
};

// `saved` is null when the stack that is being left will never run again.
void before_switch(void** saved, const StackRange& to) {
  if (&__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(saved, to.bottom, to.bytes);
}

StackRange after_switch(void* saved) {
  StackRange from;
  if (&__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.bytes);
  }
  return from;
}

// A stage's memories live on its stack. Unmapping it takes their secrets out of the process.
struct MappedStack {
  StackRange* range;
  size_t bytes;

  context::stack_context allocate() const {
    void* const mapping = mmap(nullptr, kGuardBytes + bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    mprotect(mapping, kGuardBytes, PROT_NONE);
    char* const bottom = static_cast<char*>(mapping) + kGuardBytes;
    if (stale_byte != 0) std::memset(bottom, stale_byte, bytes);
    *range = {bottom, bytes};
    context::stack_context stack;
    stack.size = bytes;
    stack.sp = bottom + bytes;
    return stack;
  }

  static void deallocate(context::stack_context& stack) {
    char* const bottom = static_cast<char*>(stack.sp) - stack.size;
    if (&__asan_unpoison_memory_region) __asan_unpoison_memory_region(bottom, stack.size);
    munmap(bottom - kGuardBytes, kGuardBytes + stack.size);
  }
};

struct Cancelled {};

struct Task {
  std::unique_ptr<Stage> stage;
  Task* parent = nullptr;
  context::fiber fiber;      // the task while it is suspended
  context::fiber scheduler;  // the scheduler while the task runs
  StackRange stack;
  Clock clock;  // while it is suspended
  const Fifo* awaited = nullptr;
  unsigned awaited_size = 0;
  unsigned children = 0;
  bool joining = false;

  bool can_run() const {
    if (joining) return children == 0;
    return awaited == nullptr || awaited->size != awaited_size;
  }
};

std::string describe(const Fifo& fifo) {
  return std::string("stream '") + fifo.name + "' is " +
         (fifo.size == 0 ? "empty" : "full at depth " + std::to_string(fifo.depth));
}

// Nested regions share one list of tasks, in which a stage comes after the one that spawned it.
class Scheduler {
 public:
  void adopt(std::unique_ptr<Stage> stage) {
    Task& task = tasks_.emplace_back();
    task.stage = std::move(stage);
    task.parent = current_;
    task.clock.now = running_clock.now;
    if (current_ != nullptr) ++current_->children;
  }

  void wait(const Fifo& fifo) {
    if (current_ == nullptr) throw StreamError("deadlock: " + describe(fifo));
    current_->awaited = &fifo;
    current_->awaited_size = fifo.size;
    suspend();
  }

  void join() {
    if (current_ != nullptr) {
      current_->joining = true;
      suspend();
      return;
    }
    began_ = ended_ = running_clock.now;
    try {
      while (!tasks_.empty()) run_each_once();
    } catch (...) {
      failure_ = std::current_exception();
    }
    // Children go first, since they use their parent's streams.
    for (; !tasks_.empty(); tasks_.pop_back()) {
      if (tasks_.back().fiber) resume(tasks_.back());
    }
    running_clock = {ended_, 0, 1};
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  uint64_t cycles() const { return running_clock.now - began_; }

 private:
  void run_each_once() {
    bool progressed = false;
    for (auto task = tasks_.begin(); task != tasks_.end();) {
      if (task->can_run()) {
        progressed = true;
        if (!task->fiber) start(*task);
        resume(*task);
        if (failure_) std::rethrow_exception(failure_);
        if (!task->fiber) {
          if (task->parent != nullptr) --task->parent->children;
          uint64_t& joined = task->parent != nullptr ? task->parent->clock.now : ended_;
          joined = std::max(joined, task->clock.now + task->clock.lag);
          task = tasks_.erase(task);
          continue;
        }
      }
      ++task;
    }
    if (!progressed) throw StreamError(describe_deadlock());
  }

  std::string describe_deadlock() const {
    std::string causes;
    for (const Task& task : tasks_) {
      if (task.awaited != nullptr) causes += (causes.empty() ? "" : "; ") + describe(*task.awaited);
    }
    return "deadlock: " + causes;
  }

  void start(Task& task) {
    const auto body = [this, &task](context::fiber&& scheduler) {
      scheduler_stack_ = after_switch(nullptr);
      task.scheduler = std::move(scheduler);
      try {
        task.stage->run();
      } catch (...) {
        if (!failure_) failure_ = std::current_exception();
      }
      return std::move(task.scheduler);
    };
    const size_t bytes = task.parent == nullptr ? kOuterStackBytes : kStackBytes;
    task.fiber = context::fiber(std::allocator_arg, MappedStack{&task.stack, bytes}, body);
  }

  void resume(Task& task) {
    current_ = &task;
    task.awaited = nullptr;
    task.joining = false;
    task.stage->resumed();
    running_clock = task.clock;
    void* saved = nullptr;
    before_switch(&saved, task.stack);
    task.fiber = std::move(task.fiber).resume();
    // A task that has ended cannot announce its own last switch: its frames are still in use.
    if (!task.fiber) before_switch(nullptr, scheduler_stack_);
    after_switch(saved);
    task.clock = running_clock;
    current_ = nullptr;
  }

  void suspend() {
    Task& task = *current_;
    void* saved = nullptr;
    before_switch(&saved, scheduler_stack_);
    task.scheduler = std::move(task.scheduler).resume();
    after_switch(saved);
    if (failure_) throw Cancelled{};
  }

  std::list<Task> tasks_;
  Task* current_ = nullptr;
  StackRange scheduler_stack_;
  std::exception_ptr failure_;
  uint64_t began_ = 0;
  uint64_t ended_ = 0;
};

thread_local Scheduler scheduler;

}  // namespace

void Fifo::wait() const { scheduler.wait(*this); }

void Fifo::retire(void* storage, size_t bytes) const {
  explicit_bzero(storage, bytes);
  if (size != 0 && std::uncaught_exceptions() == 0) {
    throw StreamError(std::string("stream '") + name + "' ends with " + std::to_string(size) +
                      " unread");
  }
}

void adopt(Stage* stage) { scheduler.adopt(std::unique_ptr<Stage>(stage)); }

void await_stages() { scheduler.join(); }

Clock& thread_clock() { return running_clock; }

uint64_t cycles() { return scheduler.cycles(); }

void set_stale_byte(uint8_t value) { stale_byte = value; }

}  // namespace pqaccel::kernel::sim
