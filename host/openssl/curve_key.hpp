// The classical half of a hybrid key, which OpenSSL computes.
#pragma once

#include <openssl/types.h>

#include <memory>

#include "host/openssl/algorithms.hpp"

namespace pqaccel::openssl {

// Immutable. Copies share one key.
class CurveKey {
 public:
  static CurveKey generate(const Curve& curve);

  // The bytes have the curve's length. A bad point or scalar is an InputError.
  static CurveKey from_public(const Curve& curve, ByteView point);
  static CurveKey from_secret(const Curve& curve, ByteView scalar);

  const Bytes& public_bytes() const { return public_bytes_; }
  SecretBytes secret_bytes() const;
  SecretBytes agree(const CurveKey& peer) const;

 private:
  CurveKey(const Curve& curve, EVP_PKEY* key, ByteView point = {});

  const Curve* curve_;
  std::shared_ptr<EVP_PKEY> key_;
  Bytes public_bytes_;
};

}  // namespace pqaccel::openssl
