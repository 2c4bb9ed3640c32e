// Rates of work, measured side by side.
#pragma once

#include <functional>
#include <vector>

#include "host/scheme/session.hpp"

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
                                const std::function<void()>& after_turn);

constexpr size_t kBenchMessageBytes = 32;

// A batch of short messages under one key, with coins, as the library would run it.
class SignatureBatch {
 public:
  SignatureBatch(const Options& options, const Scheme& scheme);

  Backend& backend() { return session_.backend(scheme_.info().family); }

  const Job& job(Op op) const { return task_for(op).operation().main_job(); }

  // `op` is kSign or kVerify. A signature that fails to verify is a DeviceError.
  Work run(Op op);

  // One launch on one compute unit, timed without its transfers and the host's work.
  Work run_kernel_alone(Op op);

 private:
  const Task& task_for(Op op) const { return tasks_[op == Op::kSign ? 0 : 1]; }

  Session session_;
  const Scheme& scheme_;
  std::vector<Item> items_;
  std::vector<Task> tasks_;  // signing, then verification
};

// OpenSSL's Ed25519 on messages of the same size.
Workload ed25519_workload(Op op, unsigned threads);

}  // namespace pqaccel
