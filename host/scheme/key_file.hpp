// Keys and signatures as files; docs/formats.md defines them.
#pragma once

#include "host/format/locked_keys.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

// With a passphrase, the key must be a standard scheme's secret one.
SecretBytes write_key(const RawKey& key, const std::optional<SecretBytes>& passphrase = {});
SecretBytes write_signature(const Scheme& scheme, ByteView signature);

// The one key in `file`. A secret key and a public key together must be a pair, of which it takes
// the `preferred` kind. `name` is for messages, and `scheme` for a key that does not name its own.
RawKey read_key(ByteView file, const std::string& name, Field preferred,
                const Passphrase& passphrase = {}, const Scheme* scheme = nullptr);

// Computed on the CPU. A public key is its own.
RawKey public_half(const RawKey& key);

// The signature in `file`, which must be one of `scheme`.
SecretBytes read_signature(ByteView file, const std::string& name, const Scheme& scheme);

}  // namespace pqaccel
