// ML-KEM and ML-DSA keys in DER: SPKI for a public key, and PKCS#8 for a secret one.
#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

// Whether a file starts as a DER key does, which no text does.
bool is_der(ByteView file);

SecretBytes write_der_key(const RawKey& key);

// Takes a secret key as its seed, its expanded form, or both if they agree.
RawKey read_der_key(ByteView der);

}  // namespace pqaccel
