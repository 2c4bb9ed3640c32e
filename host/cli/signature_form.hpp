#pragma once

#include "host/cli/command.hpp"

namespace pqaccel::cli {

// ML-DSA's options, as typed. `sign`, `verify` and `batch` share them.
class SignatureFormOptions {
 public:
  void declare(Arguments& arguments, bool signs);
  SignatureForm form() const;

  // The option that settles the context, even as empty, or null if none was given.
  const char* context_option() const;

 private:
  std::optional<std::string> context_, context_hex_, pre_hash_;
  bool external_mu_ = false, deterministic_ = false;
};

}  // namespace pqaccel::cli
