#include "host/base/timeline.hpp"

#include <algorithm>
#include <ctime>
#include <mutex>
#include <utility>

namespace pqaccel::timeline {
namespace {

struct Recorder {
  std::mutex mutex;
  Recording recording;
  std::atomic<uint64_t> offered{0};
};

Recorder& recorder() {
  static Recorder state;
  return state;
}

thread_local size_t thread_track = 0;

// The mutex must be held.
size_t track_named(const std::string& name, bool is_unit) {
  std::vector<Track>& tracks = recorder().recording.tracks;
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (tracks[i].name == name) return i;
  }
  tracks.push_back({name, is_unit});
  return tracks.size() - 1;
}

// A span asks when it opens, so that one that is kept has all those around it.
bool admit_event() { return recorder().offered++ < kMaxEvents; }

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void take_queueing_out_of_launches(Recording& recording) {
  std::sort(recording.events.begin(), recording.events.end(),
            [](const Event& a, const Event& b) { return a.end < b.end; });
  std::vector<Time> free_from(recording.tracks.size());
  for (Event& event : recording.events) {
    if (!recording.tracks[event.track].is_unit) continue;
    event.start = std::max(event.start, std::exchange(free_from[event.track], event.end));
  }
}

}  // namespace

void start() {
  const std::lock_guard lock(recorder().mutex);
  recorder().recording = {Time::clock::now(), {{"main", false}}, {}, 0};
  recorder().recording.events.reserve(kMaxEvents);  // so that closing a span cannot throw
  recorder().offered = 0;
  is_recording = true;
}

Recording stop() {
  const std::lock_guard lock(recorder().mutex);
  is_recording = false;
  Recording recording = std::move(recorder().recording);
  recording.dropped = recorder().offered - recording.events.size();
  take_queueing_out_of_launches(recording);
  std::sort(recording.events.begin(), recording.events.end(), [](const Event& a, const Event& b) {
    return a.start != b.start ? a.start < b.start : a.end > b.end;
  });
  return recording;
}

void name_thread(const std::string& name) {
  if (!recording()) return;
  const std::lock_guard lock(recorder().mutex);
  thread_track = track_named(name, false);
}

void add_launch(const char* name, const std::string& unit, uint64_t items, Time submitted,
                Time ended, uint64_t cycles) {
  if (!recording() || !admit_event()) return;
  const std::lock_guard lock(recorder().mutex);
  recorder().recording.events.push_back(
      {name, track_named(unit, true), {"items", items}, submitted, ended, {}, cycles});
}

void Span::open(const char* name, Amount amount) {
  if (!admit_event()) return;
  event_ = {name, thread_track, amount, Time::clock::now(), {}, thread_cpu_time(), 0};
  open_ = true;
}

void Span::close() {
  event_.cpu = thread_cpu_time() - event_.cpu;
  event_.end = Time::clock::now();
  const std::lock_guard lock(recorder().mutex);
  recorder().recording.events.push_back(event_);
}

}  // namespace pqaccel::timeline
