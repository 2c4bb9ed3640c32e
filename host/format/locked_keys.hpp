// The containers that a passphrase protects: encrypted PKCS#8 and PKCS#12.
#pragma once

#include <functional>
#include <optional>

#include "host/base/bytes.hpp"

namespace pqaccel {

struct Passphrase {
  std::optional<SecretBytes> given;

  // Called at most once, when one is needed and none was given. It may throw an InputError.
  std::function<SecretBytes()> ask;
};

// What a container holds, in DER.
struct Unlocked {
  std::vector<SecretBytes> keys, certificates;
};

// Nothing unless `der` is encrypted PKCS#8 or PKCS#12.
std::optional<Unlocked> unlock(ByteView der, const Passphrase& passphrase);

// PKCS#8 as encrypted PKCS#8, with a fresh salt.
SecretBytes lock(ByteView pkcs8, ByteView passphrase);

}  // namespace pqaccel
