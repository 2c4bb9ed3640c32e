// ML-KEM and ML-DSA keys inside SPKI and PKCS#8.
#pragma once

#include "host/format/key_info.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

KeyInfo standard_info_of(const RawKey& key);

// The key, and after a secret one each copy of its public key that came with it, not yet compared.
std::vector<RawKey> standard_keys_in(const KeyInfo& info);

}  // namespace pqaccel
