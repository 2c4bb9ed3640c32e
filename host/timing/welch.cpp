#include "host/timing/welch.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

namespace pqaccel::timing {
namespace {

struct Moments {
  double count = 0, mean = 0, squares = 0;

  void add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  double variance_of_mean() const { return squares / (count - 1) / count; }
};

std::vector<std::vector<Case> (*)()>& case_lists() {
  static std::vector<std::vector<Case> (*)()> lists;
  return lists;
}

}  // namespace

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto list : case_lists()) {
    for (Case& added : list()) cases.push_back(std::move(added));
  }
  return cases;
}

AddCases::AddCases(std::vector<Case> (*cases)()) { case_lists().push_back(cases); }

uint64_t ticks_now() {
#if defined(__x86_64__)
  __builtin_ia32_lfence();
  const uint64_t ticks = __builtin_ia32_rdtsc();
  __builtin_ia32_lfence();
  return ticks;
#else
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
#endif
}

void fill_random(void* data, size_t bytes, Random& random) {
  for (size_t at = 0; at < bytes; at += 8) {
    const uint64_t word = random();
    std::memcpy(static_cast<uint8_t*>(data) + at, &word, std::min<size_t>(8, bytes - at));
  }
}

std::vector<Measurement> measure(const Experiment& experiment, double seconds, Random& random) {
  constexpr size_t kFewestRuns = 512;  // so that t is close to normal
  constexpr size_t kMostRuns = size_t{1} << 24;
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  std::vector<Measurement> kept;
  while (kept.size() < kFewestRuns || (kept.size() < kMostRuns && Clock::now() < end)) {
    int classes[kSlots];
    for (size_t slot = 0; slot < kSlots; ++slot) {
      classes[slot] = static_cast<int>(random() & 1);
      experiment.prepare(slot, classes[slot], random);
    }
    uint64_t ticks[kSlots];
    bool counts[kSlots];
    for (size_t slot = 0; slot < kSlots; ++slot) {
      const uint64_t start = ticks_now();
      counts[slot] = experiment.run(slot);
      ticks[slot] = ticks_now() - start;
    }
    for (size_t slot = 0; slot < kSlots; ++slot) {
      if (counts[slot]) kept.push_back({static_cast<double>(ticks[slot]), classes[slot]});
    }
  }
  return kept;
}

Comparison compare(std::vector<Measurement> measurements) {
  std::stable_sort(measurements.begin(), measurements.end(),
                   [](const Measurement& a, const Measurement& b) { return a.ticks < b.ticks; });
  Comparison result;
  result.runs = measurements.size();
  result.shift_per_t = INFINITY;
  result.median_ticks = measurements[result.runs / 2].ticks;
  for (const double share : kCaps) {
    const double limit = measurements[static_cast<size_t>(share * (result.runs - 1))].ticks;
    Moments classes[2];
    for (const Measurement& run : measurements) {
      // Capping keeps both classes whole, however far apart they lie.
      classes[run.input_class].add(std::min(run.ticks, limit));
    }
    const double error = std::sqrt(classes[0].variance_of_mean() + classes[1].variance_of_mean());
    const double difference = std::abs(classes[0].mean - classes[1].mean);
    if (difference > 0) result.t = std::max(result.t, difference / error);
    if (error > 0) result.shift_per_t = std::min(result.shift_per_t, error / share);
  }
  return result;
}

double critical_t(size_t comparisons, double alpha) {
  double low = 0, high = 40;
  while (high - low > 1e-6) {
    const double t = (low + high) / 2;
    (std::erfc(t / std::sqrt(2.0)) * static_cast<double>(comparisons) > alpha ? low : high) = t;
  }
  return high;
}

}  // namespace pqaccel::timing
