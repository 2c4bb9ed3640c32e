// A timing test in the manner of dudect: times an operation on two classes of secret input, in
// random order, and compares the two by Welch's t. docs/security.md tells how to add a case.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace pqaccel::timing {

using Random = std::mt19937_64;

// Inputs are made for this many runs at a time, so that making one never precedes timing it.
constexpr size_t kSlots = 32;

struct Experiment {
  // Makes the slot's input, of class 0 or 1. Both classes must touch the same memory.
  std::function<void(size_t slot, int input_class, Random& random)> prepare;
  // What is timed. False discards the measurement.
  std::function<bool(size_t slot)> run;
};

enum class Claim {
  kHidden,  // a difference fails the test
  kLeaks,   // a control: no difference fails the test
};

struct Case {
  std::string subject;
  std::string classes;  // what differs between the two
  Claim claim;
  std::function<Experiment()> make;  // called with each vector unit active
};

std::vector<Case> all_cases();

// A file adds its cases by defining one of these.
struct AddCases {
  explicit AddCases(std::vector<Case> (*cases)());
};

// Slow outliers hide small differences, so t is taken with the times capped at each quantile.
constexpr double kCaps[] = {1, 0.95, 0.75, 0.5, 0.25};

struct Measurement {
  double ticks;
  int input_class;
};

struct Comparison {
  double t = 0;  // the largest magnitude over the caps
  size_t runs = 0;
  double median_ticks = 0;
  double shift_per_t = 0;  // the delay to every run of one class that would add 1 to t
};

Comparison compare(std::vector<Measurement> measurements);
std::vector<Measurement> measure(const Experiment& experiment, double seconds, Random& random);

// The |t| that any of `comparisons` tests passes by chance with probability `alpha`.
double critical_t(size_t comparisons, double alpha);

// The time stamp counter on x86-64, and nanoseconds elsewhere.
uint64_t ticks_now();

void fill_random(void* data, size_t bytes, Random& random);

}  // namespace pqaccel::timing
