#pragma once

#include "host/cli/command.hpp"
#include "pqaccel/batch.hpp"

namespace pqaccel::cli {

// The options that go with --key.
class KeyOptions {
 public:
  void declare(Arguments& arguments,
               const char* scheme_help = "The scheme of a raw key whose length does not tell");

  // The one that --scheme names, or null.
  const SchemeInfo* scheme() const { return scheme_ ? &scheme_info(*scheme_) : nullptr; }

  // A command's inputs, with the one that these options add.
  std::vector<std::string> with_passphrase_file(std::vector<std::string> inputs) const;

  // The key in the file at `path`; of a pair, the `preferred` kind.
  Key read(const std::string& path, Field preferred) const;

  // The same, for a key that must be able to do `op`.
  Key load(const std::string& path, Op op) const;

 private:
  std::optional<std::string> passphrase_file_, scheme_;
};

// Throws an InputError, which names the schemes that do, unless `scheme` has a KEM.
void require_kem(const SchemeInfo& scheme);

}  // namespace pqaccel::cli
