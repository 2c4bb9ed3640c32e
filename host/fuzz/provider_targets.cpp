// The OpenSSL provider's decoders, and its reading of a peer's share.
#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "host/fuzz/targets.hpp"
#include "host/openssl/own_crypto.hpp"
#include "host/openssl/provider.hpp"

namespace pqaccel::fuzz {
namespace {

using openssl::owned;

OSSL_LIB_CTX* with_provider_alone() {
  static OSSL_LIB_CTX* const context = [] {
    OSSL_LIB_CTX* made = OSSL_LIB_CTX_new();
    OSSL_PROVIDER_add_builtin(made, "pqaccel", openssl::start_provider);
    require(OSSL_PROVIDER_load(made, "pqaccel") != nullptr, "the provider loads");
    return made;
  }();
  return context;
}

auto decoded_key(ByteView der) {
  EVP_PKEY* key = nullptr;
  const auto decoder = owned(OSSL_DECODER_CTX_new_for_pkey(&key, "DER", nullptr, nullptr, 0,
                                                           with_provider_alone(), nullptr),
                             OSSL_DECODER_CTX_free);
  const uint8_t* next = der.data();
  size_t left = der.size();
  if (left != 0) OSSL_DECODER_from_data(decoder.get(), &next, &left);
  return owned(key, EVP_PKEY_free);
}

}  // namespace

void provider_key(ByteView file) {
  if (const auto key = decoded_key(file)) {
    const auto encoder = owned(OSSL_ENCODER_CTX_new_for_pkey(key.get(), EVP_PKEY_PUBLIC_KEY, "DER",
                                                             "SubjectPublicKeyInfo", nullptr),
                               OSSL_ENCODER_CTX_free);
    uint8_t der[4096], *next = der;
    size_t left = sizeof der;
    require(OSSL_ENCODER_to_data(encoder.get(), &next, &left) == 1,
            "a key that is read is written");
    require(EVP_PKEY_eq(key.get(), decoded_key({der, sizeof der - left}).get()) == 1,
            "a key reads back");
  }
  ERR_clear_error();
}

void provider_share(ByteView file) {
  for (const openssl::Algorithm& algorithm : openssl::algorithms()) {
    if (algorithm.signs()) continue;
    ERR_clear_error();
    const auto key =
        owned(EVP_PKEY_new_raw_public_key_ex(with_provider_alone(), algorithm.name.c_str(), nullptr,
                                             file.data(), file.size()),
              EVP_PKEY_free);
    if (!key) {
      require(ERR_peek_error() != 0, "a refusal has a cause");
      continue;
    }
    const auto context = owned(
        EVP_PKEY_CTX_new_from_pkey(with_provider_alone(), key.get(), nullptr), EVP_PKEY_CTX_free);
    uint8_t sent[2000], secret[100];
    size_t sent_size = sizeof sent, secret_size = sizeof secret;
    require(EVP_PKEY_encapsulate_init(context.get(), nullptr) == 1 &&
                EVP_PKEY_encapsulate(context.get(), sent, &sent_size, secret, &secret_size) == 1,
            "a share that is taken can be answered");
  }
  ERR_clear_error();
}

}  // namespace pqaccel::fuzz
