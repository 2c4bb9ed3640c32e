// Rates of work, measured side by side.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "pqaccel/schemes.hpp"

namespace pqaccel {

struct Work {
  size_t items;
  std::optional<double> seconds = {};  // if only a part of the call counts
};

using Workload = std::function<Work()>;

// Items a second.
struct Rate {
  double median, least, most;
};

constexpr size_t kBenchRounds = 5;

// Takes the workloads in turn, kBenchRounds times over, so that a busy moment slows them alike.
std::vector<Rate> measure_rates(const std::vector<Workload>& workloads, double seconds_each,
                                const std::function<void()>& after_round);

constexpr size_t kBenchMessageBytes = 32;

// OpenSSL's Ed25519 on messages of the same size.
Workload ed25519_workload(Op op, unsigned threads);

}  // namespace pqaccel
