// What an Output of a path would write to. Neither question creates anything.
#pragma once

#include <string>

namespace pqaccel {

// "-", a descriptor's path, a pipe or a device.
bool is_stream(const std::string& path);

// Asks the descriptor or the opened device, so every name of a terminal counts.
bool is_terminal(const std::string& path);

// Throws an InputError if a secret key written to `path` would be shown on a terminal.
void refuse_key_on_terminal(const std::string& path);

}  // namespace pqaccel
