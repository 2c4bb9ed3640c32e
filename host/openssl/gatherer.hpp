// Gathers concurrent calls into batches, with no thread and no timer of its own.
//
// A thread runs its call at once if a core is free. Otherwise the call is queued, and the first
// queued thread to get a core runs every call that can join its own. An ASYNC job queues its call
// and lets the program's other jobs take one turn, and then does the same.
#pragma once

#include <atomic>

#include "host/openssl/async_jobs.hpp"
#include "host/openssl/call.hpp"
#include "host/openssl/settings.hpp"

namespace pqaccel::openssl {

class Gatherer {
 public:
  Gatherer(Settings settings, AsyncJobs jobs);
  Gatherer(const Gatherer&) = delete;
  Gatherer& operator=(const Gatherer&) = delete;
  ~Gatherer();

  // Gives the call back with its results.
  Call run(Call call);

  // Of the calls that ran in batches.
  std::atomic<uint64_t> cpu_batched{0}, card_batched{0};

 private:
  struct Entry;
  struct Queue;

  Queue& queue_of_this_process();
  void run_batch(Queue& queue, const std::vector<Call*>& calls);

  const Settings settings_;
  const AsyncJobs jobs_;
  std::atomic<Queue*> queue_;
};

}  // namespace pqaccel::openssl
