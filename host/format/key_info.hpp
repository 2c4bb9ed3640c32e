// SPKI, PKCS#8 and certificates, of any algorithm, as OpenSSL parses them.
#pragma once

#include <optional>
#include <string>

#include "host/base/bytes.hpp"

namespace pqaccel {

struct KeyInfo {
  std::string algorithm;  // its object identifier, with dots
  bool has_parameters = false;
  std::optional<SecretBytes> secret_key, public_key;  // version 2 of PKCS#8 may have both
};

// Whether a file starts as a key's container does in DER, which no text does.
bool is_der(ByteView file);

// Whether a file starts as DER that is longer than the file.
bool is_cut_short(ByteView der);

// Nothing unless `der` is SPKI or PKCS#8.
std::optional<KeyInfo> read_key_info(ByteView der);

// PKCS#8 if there is a secret key, and otherwise SPKI.
SecretBytes write_key_info(const KeyInfo& key);

bool is_certificate(ByteView der);

// The key of the one certificate that issued none of the others. Nothing is validated.
KeyInfo key_of_chain(const std::vector<SecretBytes>& certificates);

}  // namespace pqaccel
