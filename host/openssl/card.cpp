#include "host/openssl/card.hpp"

#include <cstdlib>

#include "host/base/fork.hpp"
#include "host/base/text.hpp"
#include "host/openssl/settings.hpp"

namespace pqaccel::openssl {
namespace {

// Closes a card when it is destroyed, unless in a forked copy, which lacks the card's threads.
struct Closer {
  ~Closer() {
    if (mark != process_mark()) return;
    if (const std::shared_ptr<Card> alive = card.lock()) alive->close();
  }
  std::weak_ptr<Card> card;
  uint64_t mark = process_mark();
};

// A thread's objects go before any static one. So a thread that starts to load XRT and then calls
// exit() does not destroy XRT's objects while they are being made.
struct OpeningGuard {
  ~OpeningGuard() {
    if (opening.valid() && mark == process_mark()) opening.wait();
  }
  std::shared_future<void> opening;
  uint64_t mark = 0;
};

}  // namespace

bool Card::run(const std::vector<Call*>& calls) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || retired_) return false;
  try {
    if (!opening_.valid()) start_opening(*calls.front());
    // XRT needs more than the 32 KiB of an ASYNC job's stack.
    return accelerator_ && std::async(std::launch::async, [&] { return attempt(calls); }).get();
  } catch (const std::system_error&) {
    return false;  // the system has no thread to give
  }
}

void Card::close() {
  std::unique_lock lock(mutex_);
  retired_ = true;
  const std::shared_future<void> opening = opening_;
  lock.unlock();
  if (opening.valid()) opening.wait();
  lock.lock();
  accelerator_.reset();
}

void Card::start_opening(const Call& sample) {
  opening_ = std::async(std::launch::async, &Card::open, this, sample).share();
  thread_local OpeningGuard guard;
  guard.opening = opening_;
  guard.mark = process_mark();
}

void Card::open(Call sample) {
  const std::lock_guard lock(mutex_);
  if (retired_) return;
  accelerator_.emplace(options_);
  if (!attempt({&sample})) return;
  // Exit handlers run latest first: this one, then XRT's, and only then OpenSSL's, which unloads
  // us.
  on_exit([](int /*status*/, void* closer) { delete static_cast<Closer*>(closer); },
          new Closer{weak_from_this()});
}

bool Card::attempt(const std::vector<Call*>& calls) {
  try {
    run_together(*accelerator_, calls);
    return true;
  } catch (const std::exception& error) {
    retired_ = true;
    log_line(join("the card failed, so this process goes on with the CPU: ", error.what()));
    accelerator_.reset();
    return false;
  }
}

}  // namespace pqaccel::openssl
