// Bounded streams, and the coroutines that run a dataflow region's stages in simulation. All state
// belongs to the calling thread, so any number of kernels may run at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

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

template <typename T>
class Stream<T, 0> {
 public:
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  T read() {
    if (fifo_.size == 0) fifo_.wait();
    --fifo_.size;
    return cells_[advance(head_)];
  }

  void write(const T& value) {
    if (fifo_.size == fifo_.depth) fifo_.wait();
    ++fifo_.size;
    cells_[advance(tail_)] = value;
  }

 protected:
  Stream(const char* name, T* cells, unsigned depth) : fifo_{name, depth, 0}, cells_(cells) {}
  ~Stream() = default;

  Fifo fifo_;

 private:
  unsigned advance(unsigned& position) const {
    const unsigned before = position;
    position = before + 1 == fifo_.depth ? 0 : before + 1;
    return before;
  }

  T* cells_;
  unsigned head_ = 0;
  unsigned tail_ = 0;
};

template <typename T, int Depth>
class Stream : public Stream<T, 0> {
 public:
  explicit Stream(const char* name) : Stream<T, 0>(name, storage_, Depth) {}
  ~Stream() noexcept(false) { this->fifo_.retire(storage_, sizeof storage_); }

 private:
  T storage_[Depth];
};

class Stage {
 public:
  virtual ~Stage() = default;
  virtual void run() = 0;
};

// Takes ownership. The stage starts at the caller's next join().
void adopt(Stage* stage);

template <typename Body>
void spawn(Body body) {
  struct BodyStage : Stage {
    explicit BodyStage(Body stage_body) : body(stage_body) {}
    void run() override { body(); }
    Body body;
  };
  adopt(new BodyStage(body));
}

// Returns when the caller's stages have all ended. If any stage throws, all are unwound and the
// outermost join() throws that exception.
void join();

// Sets the byte that fills the memories of this thread's later stages before they start. A test
// varies it to show that no output depends on what an earlier launch left behind.
void set_stale_byte(uint8_t value);

}  // namespace sim
}  // namespace kernel
}  // namespace pqaccel
