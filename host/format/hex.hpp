// Hexadecimal, with no branch or address that depends on the digits.
#pragma once

#include <string>

#include "host/base/bytes.hpp"

namespace pqaccel {

// Lower case.
void append_hex(SecretBytes& text, ByteView bytes);
std::string to_hex(ByteView bytes);

// Takes either case, and "0x" in front. Returns what is wrong ("is not hex"), or null.
const char* decode_hex(std::string_view text, SecretBytes& bytes);

}  // namespace pqaccel
