// What the provider offers, under the names of OpenSSL 3.5's default provider.
#pragma once

#include <array>
#include <string>

#include "pqaccel/schemes.hpp"

namespace pqaccel::openssl {

// The classical half of a hybrid.
struct Curve {
  const char* group;  // null for X25519
  size_t public_bytes, secret_bytes;
  bool comes_first;  // in shares and in the shared secret
};

struct Algorithm {
  const SchemeInfo* scheme;
  const Curve* curve;  // null unless it is a hybrid
  std::string name, tls_name;
  std::string short_name, oid;  // empty for a hybrid, which has no key files
  std::string all_names;
  unsigned tls_code, bits, security_bits, category;

  bool signs() const { return scheme->offers(Op::kSign); }
  size_t curve_public_bytes() const { return curve != nullptr ? curve->public_bytes : 0; }
  size_t curve_secret_bytes() const { return curve != nullptr ? curve->secret_bytes : 0; }
  size_t output_bytes() const { return scheme->output_bytes + curve_public_bytes(); }
};

constexpr size_t kAlgorithmCount = 9;

// Never destroyed, since OpenSSL cleans up after our static objects are gone.
const std::array<Algorithm, kAlgorithmCount>& algorithms();

// A hybrid's key, ciphertext or secret has no length fields.
struct Halves {
  ByteView lattice, curve;
};

// Throws an InputError that calls `whole` a `what`, unless it has just that many bytes.
Halves split(const Algorithm& algorithm, ByteView whole, size_t lattice_bytes, size_t curve_bytes,
             const char* what);
SecretBytes joined(const Algorithm& algorithm, Halves halves);

}  // namespace pqaccel::openssl
