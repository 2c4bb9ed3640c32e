// The way from a scheme's operation to a backend, with the coins that its items need.
#pragma once

#include <utility>

#include "host/base/fork.hpp"
#include "host/run/backend.hpp"
#include "host/scheme/kept_key.hpp"

namespace pqaccel {

class Session;

// One operation, ready to run on its session's backend. It lasts until the session's next call.
class Task {
 public:
  const Scheme& scheme() const { return *scheme_; }
  const OpShape& shape() const { return *shape_; }
  bool has_key() const { return has_key_; }
  Backend& backend() const { return *backend_; }
  const Operation& operation() const { return *operation_; }

  // Gives coins to the items that have no error, and runs them. Safe on several threads at once.
  void apply(Executor& executor, const Items& items) const;

  // Takes numbers for the items, as a call of its own, and runs them on all of the backend's
  // executors.
  void apply_all(std::vector<Item>& items) const;

 private:
  friend class Session;
  void give_coins(const Items& items) const;

  const Scheme* scheme_ = nullptr;
  const OpShape* shape_ = nullptr;
  bool has_key_ = false, seeded_ = false;
  Backend* backend_ = nullptr;
  Session* session_ = nullptr;
  const Operation* operation_ = nullptr;
  std::shared_ptr<const Operation> owned_;  // unless a key or the scheme keeps it
  Wiped<Seed> coin_key_;
  uint64_t first_number_ = 0;
};

class Session {
 public:
  explicit Session(Options options) : options_(std::move(options)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Options& options() const { return options_; }

  // Opens it at first use. A card holds one image at a time, so a need that the open one cannot
  // meet closes it.
  Backend& backend(std::string_view family, std::string_view kernel = {});

  bool has_cpu_open(std::string_view family) {
    return backend_ && family == family_ && backend_->executor(0).runs_model();
  }

  // Without a key, items bring their own. A secret key serves for its public key too. It takes the
  // numbers of `count` items first. `kept` is the same key, and must outlive the task.
  Task start(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form = {},
             uint64_t count = 0, const KeptKey* kept = nullptr);

  // The options' seed, or else a fresh one from the OS.
  void fill_seed(Seed& seed) const;

  // All numbering is here. A call takes its numbers before it runs, and they stay taken however far
  // it gets, so no coins repeat and what follows a failure does not depend on timing.
  uint64_t take_numbers(uint64_t count) {
    return std::exchange(next_number_, next_number_ + count);
  }
  uint64_t take_numbers(Op op, uint64_t items) {
    return take_numbers(shape_of(op).needs_coins ? items : 0);
  }

  // Replaces the options' seed, or with null wipes it. The backend stays open. The caller must
  // never give a number twice under one seed, unless to repeat the same work.
  void resume(const Seed* seed, uint64_t number);

 private:
  // Never in a forked copy, since its parent and its siblings count on from the same number.
  bool is_seeded() const { return options_.seed && seeded_in_ == process_mark(); }

  Options options_;
  uint64_t seeded_in_ = process_mark();
  std::string family_, kernel_;  // what the backend was last asked for
  bool cpu_only_ = false;
  std::unique_ptr<Backend> backend_;
  uint64_t next_number_ = 0;
};

}  // namespace pqaccel
