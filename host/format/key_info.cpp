#include "host/format/key_info.hpp"

#include <openssl/asn1t.h>
#include <openssl/x509.h>

#include <algorithm>

#include "host/format/asn1.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

// OpenSSL 3.0's own types lack RFC 5958's public key, and hide a key's count of unused bits.
struct OneAsymmetricKey {
  int32_t version;
  X509_ALGOR* algorithm;
  ASN1_OCTET_STRING* secret_key;
  STACK_OF(X509_ATTRIBUTE) * attributes;
  ASN1_BIT_STRING* public_key;
};

struct SubjectPublicKeyInfo {
  X509_ALGOR* algorithm;
  ASN1_BIT_STRING* public_key;
};

int wipe_when_freed(int event, ASN1_VALUE** value, const ASN1_ITEM* /*item*/, void* /*extra*/) {
  if (event != ASN1_OP_FREE_PRE) return 1;
  const ASN1_OCTET_STRING* secret = reinterpret_cast<OneAsymmetricKey*>(*value)->secret_key;
  if (secret != nullptr) wipe(secret->data, secret->length);
  return 1;
}

// clang-format off
ASN1_SEQUENCE_cb(OneAsymmetricKey, wipe_when_freed) = {
    ASN1_EMBED(OneAsymmetricKey, version, INT32),
    ASN1_SIMPLE(OneAsymmetricKey, algorithm, X509_ALGOR),
    ASN1_SIMPLE(OneAsymmetricKey, secret_key, ASN1_OCTET_STRING),
    ASN1_IMP_SET_OF_OPT(OneAsymmetricKey, attributes, X509_ATTRIBUTE, 0),
    ASN1_IMP_OPT(OneAsymmetricKey, public_key, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END_cb(OneAsymmetricKey, OneAsymmetricKey)

ASN1_SEQUENCE(SubjectPublicKeyInfo) = {
    ASN1_SIMPLE(SubjectPublicKeyInfo, algorithm, X509_ALGOR),
    ASN1_SIMPLE(SubjectPublicKeyInfo, public_key, ASN1_BIT_STRING),
} static_ASN1_SEQUENCE_END(SubjectPublicKeyInfo)

constexpr long kUnusedBits = 7;  // of a bit string's flags
// clang-format on

KeyInfo key_info_of(const X509_ALGOR& algorithm, const ASN1_BIT_STRING* public_key) {
  char dotted[80] = "";
  OBJ_obj2txt(dotted, sizeof dotted, algorithm.algorithm, /*no_name=*/1);
  KeyInfo key{dotted, algorithm.parameter != nullptr, {}, {}};
  if (public_key == nullptr) return key;
  if ((public_key->flags & kUnusedBits) != 0) {
    throw InputError("the key is damaged: it is not whole bytes");
  }
  key.public_key = secret_copy(asn1::view(public_key));
  return key;
}

void fill_key_info(const std::string& oid, ByteView key, X509_ALGOR* algorithm,
                   ASN1_STRING* string) {
  ASN1_OBJECT* object = OBJ_txt2obj(oid.c_str(), /*no_name=*/1);
  asn1::require(object != nullptr &&
                X509_ALGOR_set0(algorithm, object, V_ASN1_UNDEF, nullptr) == 1 &&
                ASN1_STRING_set(string, key.data(), key.size()) == 1);
}

}  // namespace

bool is_der(ByteView file) {
  constexpr uint8_t kSequence = V_ASN1_SEQUENCE | V_ASN1_CONSTRUCTED;
  if (file.size() < 5 || file[0] != kSequence) return false;
  const bool has_long_length = file[1] >= 0x80 && file[1] <= 0x84;
  return has_long_length || file[2] == V_ASN1_INTEGER ||
         (file[2] == kSequence && file[4] == V_ASN1_OBJECT);
}

bool is_cut_short(ByteView der) {
  const asn1::ErrorScope errors;
  const uint8_t* next = der.data();
  long length = 0;
  int tag = 0, tag_class = 0;
  ASN1_get_object(&next, &length, &tag, &tag_class, der.size());
  return length > der.end() - next;
}

std::optional<KeyInfo> read_key_info(ByteView der) {
  const asn1::ErrorScope errors;
  if (const auto info = asn1::decode<OneAsymmetricKey>(OneAsymmetricKey_it(), der)) {
    if (info->version != 0 && info->version != 1) {
      throw InputError("its PKCS#8 version is not 1 or 2");
    }
    KeyInfo key = key_info_of(*info->algorithm, info->public_key);
    key.secret_key = secret_copy(asn1::view(info->secret_key));
    return key;
  }
  if (const auto info = asn1::decode<SubjectPublicKeyInfo>(SubjectPublicKeyInfo_it(), der)) {
    return key_info_of(*info->algorithm, info->public_key);
  }
  return std::nullopt;
}

SecretBytes write_key_info(const KeyInfo& key) {
  if (key.secret_key) {
    const auto info = asn1::make<OneAsymmetricKey>(OneAsymmetricKey_it());
    fill_key_info(key.algorithm, *key.secret_key, info->algorithm, info->secret_key);
    return asn1::encode(OneAsymmetricKey_it(), info.get());
  }
  const auto info = asn1::make<SubjectPublicKeyInfo>(SubjectPublicKeyInfo_it());
  fill_key_info(key.algorithm, *key.public_key, info->algorithm, info->public_key);
  info->public_key->flags = ASN1_STRING_FLAG_BITS_LEFT;  // or zeros at its end would be dropped
  return asn1::encode(SubjectPublicKeyInfo_it(), info.get());
}

bool is_certificate(ByteView der) {
  const asn1::ErrorScope errors;
  return asn1::decode<X509>(X509_it(), der) != nullptr;
}

KeyInfo key_of_chain(const std::vector<SecretBytes>& certificates) {
  constexpr size_t kMaxCertificates = 64;
  const asn1::ErrorScope errors;
  if (certificates.size() > kMaxCertificates) {
    throw InputError("it holds more than 64 certificates; keep the one with the key");
  }
  std::vector<asn1::Owned<X509>> chain;
  for (const SecretBytes& der : certificates) {
    chain.push_back(asn1::decode<X509>(X509_it(), der));
    if (!chain.back()) throw InputError("its certificate is damaged; restore it from a copy");
  }
  std::vector<SecretBytes> keys;
  for (const auto& one : chain) {
    const bool issued_another = std::any_of(chain.begin(), chain.end(), [&](const auto& other) {
      return X509_cmp(one.get(), other.get()) != 0 &&
             X509_NAME_cmp(X509_get_subject_name(one.get()), X509_get_issuer_name(other.get())) ==
                 0;
    });
    if (issued_another) continue;
    keys.push_back(asn1::encode(X509_PUBKEY_it(), X509_get_X509_PUBKEY(one.get())));
  }
  const auto differs = [&](const SecretBytes& key) { return !equal(key, keys[0]); };
  if (keys.empty() || std::any_of(keys.begin(), keys.end(), differs)) {
    throw InputError("its certificates are not one chain; keep the one with the key");
  }
  return read_key_info(keys[0]).value();
}

}  // namespace pqaccel
