#pragma once

#include <string>

#include "host/base/bytes.hpp"

namespace pqaccel::cli {

// Writes NAME.pub and NAME.key. Whatever else writes them, and wherever this is stopped, a NAME.pub
// that exists belongs to NAME.key.
void write_key_pair(const std::string& name, ByteView public_file, ByteView secret_file,
                    bool overwrite);

}  // namespace pqaccel::cli
