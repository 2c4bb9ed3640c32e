// The way from a scheme's operation to a backend, with the coins that its items need.
#pragma once

#include "host/base/fork.hpp"
#include "host/run/backend.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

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

  // Numbers the items from 0, and runs them on all of the backend's executors.
  void apply_all(std::vector<Item>& items) const;

 private:
  friend class Session;
  void give_coins(const Items& items) const;

  const Scheme* scheme_ = nullptr;
  const OpShape* shape_ = nullptr;
  bool has_key_ = false, seeded_ = false;
  Backend* backend_ = nullptr;
  std::unique_ptr<Operation> operation_;
  Wiped<Seed> coin_key_;
  uint64_t first_number_ = 0;
  std::atomic<uint64_t>* numbers_used_ = nullptr;
};

class Session {
 public:
  explicit Session(Options options) : options_(std::move(options)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Options& options() const { return options_; }

  // Opens it at first use. A card holds one family at a time, so another family closes the last.
  Backend& backend(std::string_view family);

  // Without a key, items bring their own. A secret key serves for its public key too.
  Task start(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form = {});

  // The options' seed, or else a fresh one from the OS. A forked copy of the session always takes a
  // fresh one, since its parent and its siblings count on from the same number.
  void fill_seed(Seed& seed) const;

  // A number that no item or sample stream of this session has had.
  uint64_t take_number() { return numbers_used_++; }

  // For a caller that does the numbering, such as one that shares a call among machines. It must
  // never give a number twice under one seed, unless to repeat the same work.
  void set_next_number(uint64_t number) { numbers_used_ = number; }

  // Replaces the options' seed, or with null wipes it. The backend stays open.
  void set_seed(const Seed* seed);

 private:
  Options options_;
  uint64_t seeded_in_ = process_mark();
  std::string family_;
  std::unique_ptr<Backend> backend_;
  // A seeded session numbers its items on from call to call, so that no coins repeat.
  std::atomic<uint64_t> numbers_used_{0};
};

}  // namespace pqaccel
