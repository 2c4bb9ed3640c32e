// Keys and signatures as files; docs/formats.md defines them.
#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

constexpr size_t kMaxKeyFileBytes = size_t{1} << 20;

SecretBytes write_key(const RawKey& key);
SecretBytes write_signature(const Scheme& scheme, ByteView signature);

// The one key in `file`. Of a secret key and a public key together, it takes the `preferred` kind.
// `name` is for messages.
RawKey read_key(ByteView file, const std::string& name, Field preferred);

// The signature in `file`, which must be one of `scheme`.
SecretBytes read_signature(ByteView file, const std::string& name, const Scheme& scheme);

}  // namespace pqaccel
