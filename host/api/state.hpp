// What is behind the public classes.
#pragma once

#include <set>

#include "host/api/sample_reserve.hpp"
#include "host/run/options.hpp"
#include "host/scheme/session.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {

class KeyAccess {
 public:
  static const KeptKey& kept(const Key& key) { return *key.kept_; }
  static Key wrap(std::shared_ptr<const KeptKey> kept) { return Key(std::move(kept)); }
  static Key wrap(RawKey key) { return Key(std::make_shared<KeptKey>(std::move(key))); }
};

struct Accelerator::State : Session {
  using Session::Session;

  // A handler that throws refuses the call, and is asked again at the next.
  void notify(const std::string& warning) {
    if (warning.empty() || said.count(warning) != 0) return;
    warn(options(), warning);
    if (!options().repeat_warnings) said.insert(warning);
  }

  std::set<std::string> said;
  SampleReserve reserve;
};

class ReaderInput final : public Input {
 public:
  ReaderInput(const Reader& read, std::string name) : read_(read), name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  std::optional<size_t> read_some(uint8_t* data, size_t room, Clock::time_point) override {
    return read_(data, room);
  }

 private:
  const Reader& read_;
  std::string name_;
};

// Calls `produce` with the way to the destination, and completes a file only if it returns.
void write_to(const Destination& destination, bool secret,
              const std::function<void(const Writer&)>& produce);

}  // namespace pqaccel
