// The provider's section of openssl.cnf.
#pragma once

#include <functional>

#include "pqaccel/options.hpp"

namespace pqaccel::openssl {

struct Settings {
  // `value_of` gives null for a name that is not set. A bad value is an InputError.
  explicit Settings(const std::function<const char*(const char* name)>& value_of);

  bool has_card() const { return card.backend != BackendKind::kCpu; }

  Options card;
  unsigned threads;     // that may compute at once; the calls of others are gathered
  unsigned card_batch;  // the fewest calls that are worth a launch
};

// One line on standard error, which a server sends to its log.
void log_line(const std::string& text);

}  // namespace pqaccel::openssl
