// Base64 with no branch or address that depends on the data; OpenSSL's looks up tables.
#pragma once

#include "host/base/bytes.hpp"

namespace pqaccel {

void append_base64(SecretBytes& text, ByteView bytes);

// Accepts only what append_base64 writes: padded, and with the spare bits zero.
bool decode_base64(ByteView text, SecretBytes& bytes);

}  // namespace pqaccel
