// Streams and dataflow regions. A region declares its FIFOs and lists its stages:
//
//   PQ_HLS(DATAFLOW);
//   Stream<uint32_t, 16> samples("samples");
//   PQ_STAGE(produce(samples, count));
//   PQ_STAGE(consume(samples, count));
//   PQ_JOIN();
//
// A stage takes `Stream<T>&`, whatever the depth. In simulation the stages run as coroutines and
// the FIFOs are bounded, so a region that hangs when each stage keeps the order of its source
// throws sim::StreamError. HLS may reorder accesses to different streams, so leave depth to spare.
#pragma once

#include "kernels/hls/memories.hpp"
#include "kernels/interface/launch.hpp"

#ifdef PQ_VITIS
#include <hls_stream.h>
#endif

#ifdef PQ_SIMULATION
#include "kernels/hls/simulation.hpp"
#define PQ_TEXT(...) #__VA_ARGS__
#define PQ_STAGE(...) ::pqaccel::kernel::sim::spawn(PQ_TEXT(__VA_ARGS__), [&] { __VA_ARGS__; })
#define PQ_JOIN() ::pqaccel::kernel::sim::join()
#elif defined(__BAMBU__)
// No region goes through Bambu. The mark shows `make rtl` which function each stage calls.
extern "C" void pq_stage_follows();
#define PQ_STAGE(...) pq_stage_follows(), __VA_ARGS__
#define PQ_JOIN()
#else
#define PQ_STAGE(...) __VA_ARGS__
#define PQ_JOIN()
#endif

namespace pqaccel {
namespace kernel {

#if defined(PQ_SIMULATION)
using sim::Stream;
#elif defined(PQ_VITIS) && defined(__SYNTHESIS__)
template <typename T, int Depth = 0>
using Stream = hls::stream<T, Depth>;
#elif defined(__BAMBU__)
// Bambu orders each access to its own streams against every other access, which stops deep loops
// from pipelining. So it compiles one stage at a time, and a stream is an array port for each 64
// bits, walked in order. rtl/join.cpp puts a FIFO behind each port.
template <typename T, int Depth = 0>
class Stream : public Stream<T> {
 public:
  using Stream<T>::Stream;
  explicit Stream(const char* name);
};

template <typename T>
class Stream<T, 0> {
 public:
  template <typename... Ports>
  PQ_INLINE explicit Stream(Ports... ports) : ports_{ports...} {}

  PQ_INLINE T read(bool enabled = true) {
    const unsigned at = address(enabled);
    uint64_t words[kWords];
    PQ_UNROLLED for (unsigned i = 0; i < kWords; ++i) words[i] = ports_[i][at];
    T value;
    __builtin_memcpy(&value, words, sizeof value);
    return value;
  }

  PQ_INLINE void write(T value, bool enabled = true) {
    const unsigned at = address(enabled);
    uint64_t words[kWords] = {};
    __builtin_memcpy(words, &value, sizeof value);
    PQ_UNROLLED for (unsigned i = 0; i < kWords; ++i) ports_[i][at] = words[i];
  }

 private:
  static constexpr unsigned kWords = divide_up(sizeof(T), 8);

  // Every call makes an access, so that none is a branch. The FIFO ignores one with bit 15 set.
  PQ_INLINE unsigned address(bool enabled) {
    const unsigned at = (position_ & 0x7fff) | unsigned{!enabled} << 15;
    position_ += enabled ? 1 : 0;
    return at;
  }

  uint64_t* ports_[kWords];
  unsigned position_ = 0;
};
#else
template <typename T, int Depth = 0>
using Stream = hls::stream<T>;
#endif

// Eight bytes of a record, little-endian: what a core reads or writes in a cycle.
using Beat = uint64_t;

constexpr unsigned kWordBeats = layout::kWordBytes / sizeof(Beat);

PQ_INLINE uint32_t low_half(Beat beat) { return static_cast<uint32_t>(beat); }
PQ_INLINE uint32_t high_half(Beat beat) { return static_cast<uint32_t>(beat >> 32); }
PQ_INLINE Beat join_halves(uint32_t low, uint32_t high) { return low | Beat{high} << 32; }

// For a pipelined loop that writes only now and then.
template <typename T>
PQ_INLINE void write_if(bool enabled, Stream<T>& out, std::common_type_t<T> value) {
#ifdef __BAMBU__
  out.write(value, enabled);
#else
  if (enabled) out.write(value);
#endif
}

// For a pipelined loop that reads only now and then. Unless enabled, the value is undefined.
template <typename T>
PQ_INLINE T read_if(bool enabled, Stream<T>& in) {
#ifdef __BAMBU__
  return in.read(enabled);
#elif defined(PQ_SIMULATION)
  return enabled ? in.read() : sim::undefined<T>();
#else
  return enabled ? in.read() : T();
#endif
}

template <typename Record>
constexpr unsigned beats_of() {
  return sizeof(Record) / sizeof(Beat);
}

// Of beats, or of rows.
template <typename T>
PQ_INLINE void copy_beats(Stream<T>& in, Stream<T>& out, unsigned count) {
  PQ_LOOP(copy_beats)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    out.write(in.read());
  }
}

PQ_INLINE void skip_beats(Stream<Beat>& in, unsigned count) {
  PQ_LOOP(skip_beats)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    in.read();
  }
}

PQ_INLINE void write_zeros(Stream<Beat>& out, unsigned count) {
  PQ_LOOP(write_zeros)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    out.write(0);
  }
}

// Writes a layout::StatusWord.
PQ_INLINE void write_status(Stream<Beat>& out, Beat status) {
  out.write(status);
  write_zeros(out, beats_of<layout::StatusWord>() - 1);
}

// These two move `count` beats to and from a RAM, from its address `first` on.
template <typename T, typename Memory>
PQ_INLINE void load_range(Stream<T>& in, Memory& memory, unsigned first, unsigned count) {
  PQ_LOOP(load_range)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    memory.store(first + i, in.read());
  }
}

template <typename Memory>
PQ_INLINE void send_range(const Memory& memory, unsigned first, unsigned count, Stream<Beat>& out) {
  PQ_LOOP(send_range)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    out.write(memory[first + i]);
  }
}

template <unsigned Count>
PQ_INLINE void read_beats(Stream<Beat>& in, Registers<Beat, Count>& value) {
  PQ_LOOP(read_beats)
  for (unsigned i = 0; i < Count; ++i) {
    PQ_PIPELINE;
    value.set(i, in.read());
  }
}

template <unsigned Count>
PQ_INLINE void write_beats(Stream<Beat>& out, const Registers<Beat, Count>& value) {
  PQ_LOOP(write_beats)
  for (unsigned i = 0; i < Count; ++i) {
    PQ_PIPELINE;
    out.write(value.get(i));
  }
}

}  // namespace kernel
}  // namespace pqaccel
