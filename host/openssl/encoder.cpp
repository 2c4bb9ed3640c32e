// The library's key files as DER or PEM, encrypted if a cipher is named, and keys as text.
#include <openssl/core_names.h>
#include <openssl/pkcs12.h>

#include "host/format/asn1.hpp"
#include "host/format/hex.hpp"
#include "host/format/pem.hpp"
#include "host/openssl/key_object.hpp"
#include "host/openssl/own_crypto.hpp"
#include "host/openssl/params.hpp"

namespace pqaccel::openssl {
namespace {

enum class Structure { kPublic, kPrivate, kEncrypted };
enum class Syntax { kDer, kPem, kText };

struct Encoding {
  Provider* provider;
  Structure structure;
  Syntax syntax;
  std::optional<std::string> cipher = {};
};

int set_encoding_params(void* context, const OSSL_PARAM* params) {
  return with<Encoding>(context, [&](Encoding& self) {
    const OSSL_PARAM* param = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    if (param == nullptr) return 1;
    self.cipher = "";  // so that after an error nothing is written in the clear
    require_param(param->data_type == OSSL_PARAM_UTF8_STRING, param->key);
    if (param->data == nullptr) {
      self.cipher.reset();
    } else {
      self.cipher = static_cast<const char*>(param->data);
    }
    return 1;
  });
}

const OSSL_PARAM* settable_encoding_params(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(OSSL_ENCODER_PARAM_CIPHER, OSSL_PARAM_UTF8_STRING),
                                           OSSL_PARAM_END};
  return kParams;
}

SecretBytes encrypted(ByteView pkcs8, const std::string& cipher_name, OSSL_PASSPHRASE_CALLBACK* ask,
                      void* argument) {
  Wiped<std::array<char, 1024>> passphrase;
  size_t size = 0;
  if (ask == nullptr || ask(passphrase.data(), passphrase.size(), &size, nullptr, argument) != 1) {
    throw InputError("there is no passphrase to encrypt the key with");
  }
  const asn1::ErrorScope errors;
  const auto cipher =
      owned(EVP_CIPHER_fetch(own_context(), cipher_name.c_str(), nullptr), EVP_CIPHER_free);
  if (!cipher) throw InputError(join("there is no cipher ", excerpt(cipher_name), " for a key"));
  const auto plain = asn1::decode<PKCS8_PRIV_KEY_INFO>(PKCS8_PRIV_KEY_INFO_it(), pkcs8);
  require_openssl(plain != nullptr, "encrypt the key");
  const auto locked = owned(PKCS8_encrypt_ex(-1, cipher.get(), passphrase.data(), size, nullptr, 0,
                                             0, plain.get(), own_context(), nullptr),
                            X509_SIG_free);
  require_openssl(locked != nullptr, "encrypt the key");
  return asn1::encode(X509_SIG_it(), locked.get());
}

SecretBytes text_of(const KeyObject& key, int selection) {
  const bool secret = (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0 && key.has_secret();
  const bool signs = key.algorithm().signs();
  SecretBytes text =
      secret_copy(join(key.algorithm().name, secret ? " Private-Key:\n" : " Public-Key:\n"));
  const auto add = [&](std::string_view label, ByteView bytes) {
    constexpr size_t kBytesInLine = 15;
    std::string hex = to_hex(bytes);
    append(text, label);
    for (size_t i = 0; i < bytes.size(); ++i) {
      append(text, std::string_view(i % kBytesInLine == 0 ? ":\n    " : ":"));
      append(text, {&hex[2 * i], 2});
    }
    text.push_back('\n');
    wipe(hex.data(), hex.size());
  };
  if (secret && key.has_seed()) add("seed", key.lattice->raw());
  if (secret) add(signs ? "priv" : "dk", key.secret_bytes());
  add(signs ? "pub" : "ek", key.public_bytes());
  return text;
}

int encode_key(void* context, OSSL_CORE_BIO* out, const void* object, const OSSL_PARAM* abstract,
               int selection, OSSL_PASSPHRASE_CALLBACK* ask, void* argument) {
  return with<Encoding>(context, [&](const Encoding& self) {
    if (object == nullptr || abstract != nullptr) return 0;
    const KeyObject& key = as<KeyObject>(object);
    if (self.syntax == Syntax::kText) {
      self.provider->core.write(out, text_of(key, selection));
      return 1;
    }
    const bool secret = self.structure != Structure::kPublic;
    const Key part = secret ? key.secret_key() : key.public_key();
    PemBlock block = read_pem(part.serialize_wiped(), "the key").at(0);
    if (secret && self.cipher) {
      block = {"ENCRYPTED PRIVATE KEY", {}, encrypted(block.body, *self.cipher, ask, argument)};
    } else if (self.structure == Structure::kEncrypted) {
      return 0;  // OpenSSL tries the next encoder
    }
    self.provider->core.write(out, self.syntax == Syntax::kPem ? write_pem(block) : block.body);
    return 1;
  });
}

int suits_text(void* /*provider*/, int selection) {
  return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0;
}

template <Structure kStructure, Syntax kSyntax>
const OSSL_DISPATCH* encoder_functions() {
  static const OSSL_DISPATCH all[] = {
      entry<OSSL_FUNC_encoder_newctx_fn>(OSSL_FUNC_ENCODER_NEWCTX,
                                         new_context<Encoding, kStructure, kSyntax>),
      entry<OSSL_FUNC_encoder_freectx_fn>(OSSL_FUNC_ENCODER_FREECTX, free_context<Encoding>),
      entry<OSSL_FUNC_encoder_set_ctx_params_fn>(OSSL_FUNC_ENCODER_SET_CTX_PARAMS,
                                                 set_encoding_params),
      entry<OSSL_FUNC_encoder_settable_ctx_params_fn>(OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS,
                                                      settable_encoding_params),
      entry<OSSL_FUNC_encoder_does_selection_fn>(
          OSSL_FUNC_ENCODER_DOES_SELECTION,
          kSyntax == Syntax::kText ? suits_text
                                   : &suits_selection<kStructure != Structure::kPublic>),
      entry<OSSL_FUNC_encoder_encode_fn>(OSSL_FUNC_ENCODER_ENCODE, encode_key),
      {}};
  return all;
}

}  // namespace

void add_encoders(size_t algorithm, std::vector<OSSL_ALGORITHM>& list) {
  const auto add = [&](const char* properties, const OSSL_DISPATCH* functions) {
    list.push_back({algorithms()[algorithm].all_names.c_str(), properties, functions, nullptr});
  };
  add("provider=pqaccel,output=text", encoder_functions<Structure::kPublic, Syntax::kText>());
  add("provider=pqaccel,output=der,structure=EncryptedPrivateKeyInfo",
      encoder_functions<Structure::kEncrypted, Syntax::kDer>());
  add("provider=pqaccel,output=pem,structure=EncryptedPrivateKeyInfo",
      encoder_functions<Structure::kEncrypted, Syntax::kPem>());
  add("provider=pqaccel,output=der,structure=PrivateKeyInfo",
      encoder_functions<Structure::kPrivate, Syntax::kDer>());
  add("provider=pqaccel,output=pem,structure=PrivateKeyInfo",
      encoder_functions<Structure::kPrivate, Syntax::kPem>());
  add("provider=pqaccel,output=der,structure=SubjectPublicKeyInfo",
      encoder_functions<Structure::kPublic, Syntax::kDer>());
  add("provider=pqaccel,output=pem,structure=SubjectPublicKeyInfo",
      encoder_functions<Structure::kPublic, Syntax::kPem>());
}

}  // namespace pqaccel::openssl
