// What the process's threads and compute units did, and when, for --trace. An event holds fixed
// names, a count and times, and never data. While nothing records, a span costs one load.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace pqaccel::timeline {

using Time = std::chrono::steady_clock::time_point;

// Later events are counted and dropped. These take 16 MiB.
constexpr size_t kMaxEvents = size_t{1} << 18;

struct Amount {
  const char* unit = nullptr;  // "items" or "bytes"; null if there is no amount
  uint64_t count = 0;
};

struct Event {
  const char* name;
  size_t track;
  Amount amount;
  Time start, end;
  std::chrono::nanoseconds cpu;  // of the thread; 0 on a compute unit
  uint64_t cycles;               // of a simulated kernel; otherwise 0
};

struct Track {
  std::string name;
  bool is_unit;  // a compute unit, not a thread
};

struct Recording {
  Time start;
  std::vector<Track> tracks;
  std::vector<Event> events;  // by start; on one track, two are nested or apart
  uint64_t dropped = 0;
};

inline std::atomic<bool> is_recording{false};
inline bool recording() { return is_recording.load(std::memory_order_relaxed); }

// One recording runs at a time, and no span may be open at either call.
void start();
Recording stop();

// Threads of one name share a track, so they must not run at once. The default is "main".
void name_thread(const std::string& name);

// The host sees when it submitted a launch and when it ended. A unit runs one at a time, so the
// event starts at the later of its submission and the end of the one before.
void add_launch(const char* name, const std::string& unit, uint64_t items, Time submitted,
                Time ended, uint64_t cycles = 0);

// An event on this thread, from construction to destruction. Its strings must be literals.
class Span {
 public:
  explicit Span(const char* name, Amount amount = {}) {
    if (recording()) open(name, amount);
  }
  ~Span() {
    if (open_) close();
  }
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;

 private:
  void open(const char* name, Amount amount);
  void close();

  bool open_ = false;
  Event event_;
};

// Calls `step` inside a span.
template <typename Step>
decltype(auto) during(const char* name, Amount amount, Step&& step) {
  const Span span(name, amount);
  return step();
}

}  // namespace pqaccel::timeline
