#pragma once

#include <string>

#include "host/base/bytes.hpp"

namespace pqaccel::cli {

// The first line of the file, without its end.
SecretBytes read_passphrase(const std::string& path);

// Asks on the terminal, without echo. With no terminal, an InputError names --passphrase-file.
SecretBytes ask_passphrase(const std::string& key_name);

}  // namespace pqaccel::cli
