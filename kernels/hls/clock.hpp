// The time that C simulation keeps. Each stage has a clock, which its loops and streams advance;
// docs/kernels.md gives the rules, and what they cannot see.
#pragma once

#include <cstdint>

#include "kernels/hls/audit.hpp"

namespace pqaccel {
namespace kernel {
namespace sim {

struct Clock {
  uint64_t now = 0;   // the cycle in which the latest iteration started
  unsigned lag = 0;   // from an iteration's start to its writes
  unsigned step = 1;  // what an access to a stream takes: nothing within a pipelined loop
};

// The running stage's clock. It is one object for each thread, which stages take turns to use.
Clock& thread_clock();

// The cycles since the outermost region began.
uint64_t cycles();

// Lives as long as one run of a loop. That takes a cycle to enter and, if it is pipelined, a cycle
// for its first iteration, `interval` for each other, and `depth` - 1 to drain.
class Loop {
 public:
  explicit Loop(const char* name) : clock_(thread_clock()), name_(name) {
    ++clock_.now;
    PQ_AUDITED(enter_loop(name));
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  ~Loop() {
    if (interval_ != 0) clock_ = {clock_.now + clock_.lag, 0, 1};
    PQ_AUDITED(leave_loop());
  }

  // True once, so that a `for` statement can give this object the scope of the loop that follows.
  bool once() { return !visited_ && (visited_ = true); }

  void pipeline(unsigned interval, unsigned depth) {
    if (interval_ == 0) {
      PQ_AUDITED(start_pipeline(name_, interval, depth));
      interval_ = interval;
      clock_ = {clock_.now + 1, depth - 1, 0};
    } else {
      clock_.now += interval_;
    }
    PQ_AUDITED(iterate(interval_));
  }

  void serial(unsigned length) {
    clock_.now += length;
    PQ_AUDITED(iterate(length));
  }

 private:
  Clock& clock_;
  const char* name_;
  unsigned interval_ = 0;
  bool visited_ = false;
};

// Stands in for a loop that has no PQ_LOOP. Its iterations count, but not its entries.
struct UnnamedLoop {
  void pipeline(unsigned interval, unsigned depth) const {
    Clock& clock = thread_clock();
    clock = {clock.now + interval, depth - 1, 0};
    PQ_AUDITED(iterate_unnamed());
  }
  void serial(unsigned length) const { pipeline(length, 1); }
};

}  // namespace sim
}  // namespace kernel
}  // namespace pqaccel

// PQ_LOOP hides this with a local of the same name.
constexpr pqaccel::kernel::sim::UnnamedLoop pq_loop{};
