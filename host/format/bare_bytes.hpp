// Bytes that were saved with nothing around them: raw, or as hex or base64.
#pragma once

#include <optional>

#include "host/base/bytes.hpp"

namespace pqaccel {

// Whether a file has the share of control characters and high bytes that any raw key of some
// hundred bytes has, and text has not. It reveals only that.
bool looks_random(ByteView file);

// The bytes of a text that is all hex or all base64, but for spaces and line ends.
std::optional<SecretBytes> decode_bare_text(ByteView file);

}  // namespace pqaccel
