// Bounded streams, and the coroutines that run a dataflow region's stages in simulation. All state
// belongs to the calling thread, so any number of kernels may run at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "kernels/hls/clock.hpp"
#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {
namespace sim {

// A deadlock or a leftover word. The message names the streams.
class StreamError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Fifo {
  const char* name;
  unsigned depth;
  unsigned size;

  // Runs other stages until the size is no longer what it is now: zero, or the depth.
  void wait() const;
  // Wipes the storage. Throws if words are left, unless an exception is already on its way.
  void retire(void* storage, size_t bytes) const;
};

template <typename T, int Depth = 0>
class Stream;

// Streams block and cannot be polled, so time stamps alone say when each access takes place,
// whatever the order in which the stages are run.
template <typename T>
class Stream<T, 0> {
 public:
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  T read() {
    if (fifo_.size == 0) fifo_.wait();
    --fifo_.size;
    Cell& cell = cells_[advance(head_)];
    const uint64_t stall = take(cell, 0);
    PQ_AUDITED(read_stream(id_, stall, &cell.value));
    static_cast<void>(stall);
    return cell.value;
  }

  void write(const T& value) {
    if (fifo_.size == fifo_.depth) fifo_.wait();
    ++fifo_.size;
    Cell& cell = cells_[advance(tail_)];
    const uint64_t stall = take(cell, clock_.lag);
    PQ_AUDITED(write_stream(id_, stall, &value));
    static_cast<void>(stall);
    cell.value = value;
  }

 protected:
  struct Cell {
    T value;
    uint64_t ready = 0;  // the first cycle in which it can be read or, once read, written
  };

  Stream(const char* name, unsigned depth) : fifo_{name, depth, 0} {}
  ~Stream() = default;

  Fifo fifo_;
  Cell* cells_ = nullptr;
  unsigned id_ = 0;

 private:
  unsigned advance(unsigned& position) const {
    const unsigned before = position;
    position = before + 1 == fifo_.depth ? 0 : before + 1;
    return before;
  }

  // Stalls the stage until the cell is ready, `lag` cycles into an iteration. Returns for how long.
  uint64_t take(Cell& cell, unsigned lag) {
    const uint64_t wanted = clock_.now + clock_.step + lag;
    const uint64_t granted = wanted < cell.ready ? cell.ready : wanted;
    clock_.now = granted - lag;
    cell.ready = granted + 1;
    return granted - wanted;
  }

  Clock& clock_ = thread_clock();
  unsigned head_ = 0;
  unsigned tail_ = 0;
};

template <typename T, int Depth>
class Stream : public Stream<T, 0> {
  using Cell = typename Stream<T, 0>::Cell;

 public:
  explicit Stream(const char* name) : Stream<T, 0>(name, Depth) {
#ifdef PQ_AUDIT
    this->id_ = audit::declare_stream(this, name, WidthOf<T>::kBits, sizeof(T), this->fifo_.depth);
#endif
    storage_.resize(this->fifo_.depth);
    this->cells_ = storage_.data();
  }
  ~Stream() noexcept(false) {
    PQ_AUDITED(release_stream(this));
    this->fifo_.retire(this->cells_, storage_.size() * sizeof(Cell));
  }

 private:
  std::vector<Cell> storage_;
};

// Neither zero nor constant in its bits, so that a kernel that relies on such a value goes wrong.
template <typename T>
T undefined() {
  T value;
  std::memset(static_cast<void*>(&value), sizeof value == 1 ? 1 : 0xa5, sizeof value);
  return value;
}

class Stage {
 public:
  virtual ~Stage() = default;
  virtual void run() = 0;
  // Called each time that the stage goes on after another has run.
  virtual void resumed() {}
};

// Takes ownership. The stage starts at the caller's next join().
void adopt(Stage* stage);

// Returns when the caller's stages have all ended, with its clock at the latest of theirs. If any
// stage throws, all are unwound and the outermost call throws that exception.
void await_stages();

#ifdef PQ_AUDIT
template <typename Body>
struct BodyStage : Stage {
  BodyStage(const char* call, Body stage_body) : body(stage_body), id(audit::declare_stage(call)) {}
  void run() override {
    audit::start_stage(id, &body, sizeof body);
    body();
    audit::end_stage();
  }
  void resumed() override { audit::resume_stage(id); }
  Body body;
  unsigned id;
};

inline void join() {
  const unsigned caller = audit::running_stage();
  const uint64_t since = thread_clock().now;
  await_stages();
  audit::resume_stage(caller);
  audit::joined(since);
}
#else
template <typename Body>
struct BodyStage : Stage {
  BodyStage(const char* /*call*/, Body stage_body) : body(stage_body) {}
  void run() override { body(); }
  Body body;
};

inline void join() { await_stages(); }
#endif

template <typename Body>
void spawn(const char* call, Body body) {
  adopt(new BodyStage<Body>(call, body));
}

// Sets the byte that fills the memories of this thread's later stages before they start. A test
// varies it to show that no output depends on what an earlier launch left behind.
void set_stale_byte(uint8_t value);

}  // namespace sim
}  // namespace kernel
}  // namespace pqaccel
