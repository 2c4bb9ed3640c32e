// A card that no handshake depends on.
#pragma once

#include <future>
#include <mutex>

#include "host/openssl/call.hpp"

namespace pqaccel::openssl {

// It opens in the background, when the first batch comes, so a server's master never opens it and
// no worker stalls. At its first failure it logs one line and retires.
class Card : public std::enable_shared_from_this<Card> {
 public:
  explicit Card(Options options) : options_(std::move(options)) {}

  // False if the CPU must run them: the card is opening, busy or retired.
  bool run(const std::vector<Call*>& calls);

  // Waits for the card's work, wipes its buffers and retires it.
  void close();

 private:
  void start_opening(const Call& sample);
  void open(Call sample);
  bool attempt(const std::vector<Call*>& calls);

  const Options options_;
  std::mutex mutex_;  // held while the card works
  std::shared_future<void> opening_;
  std::optional<Accelerator> accelerator_;
  bool retired_ = false;
};

}  // namespace pqaccel::openssl
