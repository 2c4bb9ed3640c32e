// Usage: timing SECONDS [SUBJECT]. Runs each case whose subject contains SUBJECT for that long on
// each vector unit. The status is 1 if a hidden input shows or a control's leak does not.
#include <cstdio>
#include <cstdlib>

#include "host/model/cpu.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

constexpr double kFalseAlarmRate = 1e-3;

bool holds(const Case& test, model::VectorUnit unit, double seconds, double limit, Random& random) {
  const model::ScopedVectorUnit scope(unit);
  const Comparison result = compare(measure(test.make(), seconds, random));
  const bool differs = result.t > limit;
  const char* verdict = test.claim == Claim::kHidden ? differs ? "LEAKS" : "no leak seen"
                        : differs                    ? "control caught"
                                                     : "CONTROL MISSED";
  std::printf("%-21s %-25s %-8s %8zu %9.0f %9.1f %7.1f  %s\n", test.subject.c_str(),
              test.classes.c_str(), std::string(name_of(unit)).c_str(), result.runs,
              result.median_ticks, limit * result.shift_per_t, result.t, verdict);
  std::fflush(stdout);
  return differs == (test.claim == Claim::kLeaks);
}

int run(double seconds, const std::string& subject) {
  std::vector<Case> cases;
  for (Case& test : all_cases()) {
    if (test.subject.find(subject) != std::string::npos) cases.push_back(std::move(test));
  }
  if (cases.empty()) {
    std::fprintf(stderr, "timing: no subject contains '%s'\n", subject.c_str());
    return 2;
  }
  const std::vector<model::VectorUnit> units = model::available_vector_units();
  const double limit = critical_t(cases.size() * units.size() * std::size(kCaps), kFalseAlarmRate);
  std::printf("%-21s %-25s %-8s %8s %9s %9s %7s\n", "subject", "classes", "unit", "runs", "ticks",
              "can see", "|t|");
  Random random(1);
  size_t failures = 0;
  for (const Case& test : cases) {
    for (const auto unit : units) failures += holds(test, unit, seconds, limit, random) ? 0 : 1;
  }
  std::printf("%zu of %zu as claimed; a leak is |t| above %.2f\n",
              cases.size() * units.size() - failures, cases.size() * units.size(), limit);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace pqaccel::timing

int main(int argc, char** argv) {
  char* end = nullptr;
  const double seconds = argc == 2 || argc == 3 ? std::strtod(argv[1], &end) : 0;
  if (!(seconds > 0 && seconds <= 3600) || *end != '\0') {
    std::fputs("timing: give the seconds for each case, up to 3600, and at most one subject\n",
               stderr);
    return 2;
  }
  return pqaccel::timing::run(seconds, argc == 3 ? argv[2] : "");
}
