#include "host/openssl/gatherer.hpp"

#include <algorithm>
#include <condition_variable>

#include "host/base/fork.hpp"
#include "host/openssl/card.hpp"

namespace pqaccel::openssl {

struct Gatherer::Entry {
  explicit Entry(Call call) : call(std::move(call)) {}

  Call call;
  bool taken = false, done = false;
  std::exception_ptr failure;
};

// A forked child never touches its parent's, whose locks and threads it may lack.
struct Gatherer::Queue {
  Queue(const Settings& settings, Queue* inherited)
      : parents(inherited), card(std::make_shared<Card>(settings.card)) {}

  // `leader`, and the oldest calls that can join it. One thread runs them, so there is a limit.
  std::vector<std::shared_ptr<Entry>> take_with(const std::shared_ptr<Entry>& leader) {
    constexpr size_t kMostCalls = 1024;
    std::vector<std::shared_ptr<Entry>> batch{leader};
    for (const auto& entry : waiting) {
      if (entry == leader || batch.size() == kMostCalls) continue;
      if (entry->call.can_join(leader->call)) batch.push_back(entry);
    }
    for (const auto& entry : batch) entry->taken = true;
    const auto is_taken = [](const auto& entry) { return entry->taken; };
    waiting.erase(std::remove_if(waiting.begin(), waiting.end(), is_taken), waiting.end());
    return batch;
  }

  const uint64_t mark = process_mark();
  Queue* const parents;  // kept reachable, for leak checkers
  const std::shared_ptr<Card> card;
  std::mutex mutex;
  std::condition_variable batch_ended;
  std::vector<std::shared_ptr<Entry>> waiting;
  unsigned running = 0;
};

Gatherer::Gatherer(Settings settings, AsyncJobs jobs)
    : settings_(std::move(settings)), jobs_(jobs), queue_(new Queue(settings_, nullptr)) {}

Gatherer::~Gatherer() {
  Queue* queue = queue_;
  if (queue->mark != process_mark()) return;
  queue->card->close();
  delete queue;
}

Gatherer::Queue& Gatherer::queue_of_this_process() {
  Queue* queue = queue_;
  if (queue->mark == process_mark()) return *queue;
  auto fresh = std::make_unique<Queue>(settings_, queue);
  return queue_.compare_exchange_strong(queue, fresh.get()) ? *fresh.release() : *queue;
}

Call Gatherer::run(Call call) {
  // On the CPU, the other operations take about as long as a switch between threads.
  if (call.op != Op::kSign && !settings_.has_card()) {
    run_alone(call);
    return call;
  }
  Queue& queue = queue_of_this_process();
  const auto entry = std::make_shared<Entry>(call);
  const bool yields = jobs_.prepare_to_yield();
  std::unique_lock lock(queue.mutex);
  queue.waiting.push_back(entry);
  if (yields) {
    lock.unlock();
    jobs_.yield();
    if (queue.mark != process_mark()) {  // the program forked meanwhile
      run_alone(call);
      return call;
    }
    lock.lock();
  }
  queue.batch_ended.wait(
      lock, [&] { return entry->done || (!entry->taken && queue.running < settings_.threads); });
  if (!entry->done) {
    const std::vector<std::shared_ptr<Entry>> batch = queue.take_with(entry);
    ++queue.running;
    lock.unlock();
    std::exception_ptr failure;
    try {
      std::vector<Call*> calls;
      for (const auto& member : batch) calls.push_back(&member->call);
      run_batch(queue, calls);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --queue.running;
    for (const auto& member : batch) member->done = true, member->failure = failure;
    queue.batch_ended.notify_all();
  }
  if (entry->failure) std::rethrow_exception(entry->failure);
  return std::move(entry->call);
}

void Gatherer::run_batch(Queue& queue, const std::vector<Call*>& calls) {
  if (calls.size() == 1) return run_alone(*calls.front());
  if (settings_.has_card() && calls.size() >= settings_.card_batch && queue.card->run(calls)) {
    card_batched += calls.size();
    return;
  }
  Options options;
  options.backend = BackendKind::kCpu;
  options.threads = 1;
  Accelerator cpu(options);  // one for each batch, so that its buffers are wiped
  run_together(cpu, calls);
  cpu_batched += calls.size();
}

}  // namespace pqaccel::openssl
