#include "host/format/locked_keys.hpp"

#include <openssl/evp.h>
#include <openssl/pkcs12.h>

#include "host/base/text.hpp"
#include "host/format/asn1.hpp"
#include "host/format/key_info.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr int kRoundsWritten = 600'000;

// For all of a file's key derivations, which cannot be interrupted.
constexpr uint64_t kMaxRounds = 20'000'000;

template <typename Type>
asn1::Owned<Type> parameters_of(const X509_ALGOR& algorithm, const ASN1_ITEM* item) {
  return {static_cast<Type*>(ASN1_TYPE_unpack_sequence(item, algorithm.parameter)), {item}};
}

// As a double, so that sums and products of any size compare rightly.
double count_in(const ASN1_INTEGER* number) {
  uint64_t count = 1;
  if (number != nullptr && ASN1_INTEGER_get_uint64(&count, number) != 1) count = UINT64_MAX;
  return static_cast<double>(count);
}

// 0 for parameters that OpenSSL will refuse.
double rounds_of(const X509_ALGOR& algorithm) {
  if (OBJ_obj2nid(algorithm.algorithm) != NID_pbes2) {
    const auto old = parameters_of<PBEPARAM>(algorithm, PBEPARAM_it());
    return old ? count_in(old->iter) : 0;
  }
  const auto pbes2 = parameters_of<PBE2PARAM>(algorithm, PBE2PARAM_it());
  if (!pbes2) return 0;
  if (const auto scrypt = parameters_of<SCRYPT_PARAMS>(*pbes2->keyfunc, SCRYPT_PARAMS_it())) {
    return count_in(scrypt->costParameter) * count_in(scrypt->blockSize) *
           count_in(scrypt->parallelizationParameter);
  }
  const auto pbkdf2 = parameters_of<PBKDF2PARAM>(*pbes2->keyfunc, PBKDF2PARAM_it());
  return pbkdf2 ? count_in(pbkdf2->iter) : 0;
}

InputError wrong_passphrase() {
  return InputError{"the passphrase is wrong, or the file is damaged"};
}

InputError damaged_bundle() {
  return InputError{"this PKCS#12 file is damaged; restore it from a copy"};
}

class Unlocker {
 public:
  explicit Unlocker(const Passphrase& source) : source_(source), passphrase_(source.given) {}

  Unlocked contents;

  void add_encrypted_key(const X509_SIG& encrypted) {
    const X509_ALGOR* algorithm = nullptr;
    const ASN1_OCTET_STRING* ciphertext = nullptr;
    X509_SIG_get0(&encrypted, &algorithm, &ciphertext);
    contents.keys.push_back(decrypt(*algorithm, ciphertext));
    // One wrong passphrase in 256 gives valid padding.
    if (!read_key_info(contents.keys.back())) throw wrong_passphrase();
  }

  void add_bundle(PKCS12& bundle) {
    if (PKCS12_mac_present(&bundle) == 1) check_mac(bundle);
    const asn1::Owned<STACK_OF(PKCS7)> safes(PKCS12_unpack_authsafes(&bundle),
                                             {PKCS12_AUTHSAFES_it()});
    if (!safes) throw damaged_bundle();
    for (int i = 0; i < sk_PKCS7_num(safes.get()); ++i) add_safe(*sk_PKCS7_value(safes.get(), i));
  }

 private:
  using Bags = STACK_OF(PKCS12_SAFEBAG);

  void spend(double rounds) {
    rounds_ += rounds;
    if (rounds_ <= kMaxRounds) return;
    throw InputError(join("its passphrase takes more than ", grouped(kMaxRounds),
                          " rounds to try; save it with fewer"));
  }

  void need_passphrase() {
    if (passphrase_) return;
    if (!source_.ask) throw InputError("it is protected by a passphrase, and none was given");
    passphrase_ = source_.ask();
  }

  // PKCS#12 has two empty passphrases, which OpenSSL takes as null and "".
  const char* letters() const {
    if (!passphrase_->empty()) return reinterpret_cast<const char*>(passphrase_->data());
    return empty_is_null_ ? nullptr : "";
  }

  void check_mac(PKCS12& bundle) {
    const ASN1_INTEGER* rounds = nullptr;
    PKCS12_get0_mac(nullptr, nullptr, nullptr, &rounds, &bundle);
    spend(count_in(rounds));
    if (!passphrase_ || passphrase_->empty()) {
      empty_is_null_ = PKCS12_verify_mac(&bundle, nullptr, 0) == 1;
      if (empty_is_null_ || PKCS12_verify_mac(&bundle, "", 0) == 1) {
        passphrase_.emplace();
        return;
      }
    }
    need_passphrase();
    if (PKCS12_verify_mac(&bundle, letters(), passphrase_->size()) == 1) return;
    if (ERR_GET_REASON(ERR_peek_last_error()) != PKCS12_R_MAC_GENERATION_ERROR) {
      throw wrong_passphrase();
    }
    throw InputError("this system's OpenSSL lacks its MAC; export it again with HMAC-SHA256");
  }

  SecretBytes decrypt(const X509_ALGOR& algorithm, const ASN1_OCTET_STRING* ciphertext) {
    if (ciphertext == nullptr) throw damaged_bundle();
    spend(rounds_of(algorithm));
    need_passphrase();
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                            EVP_CIPHER_CTX_free);
    asn1::require(cipher != nullptr);
    if (EVP_PBE_CipherInit(algorithm.algorithm, letters(), passphrase_->size(), algorithm.parameter,
                           cipher.get(), /*en_de=*/0) != 1) {
      throw InputError("this system's OpenSSL lacks its cipher; save it again with AES");
    }
    const ByteView in = asn1::view(ciphertext);
    SecretBytes plain(in.size() + 2 * EVP_MAX_BLOCK_LENGTH);
    int most = 0, rest = 0;
    if (EVP_DecryptUpdate(cipher.get(), plain.data(), &most, in.data(), in.size()) != 1 ||
        EVP_DecryptFinal_ex(cipher.get(), plain.data() + most, &rest) != 1) {
      throw wrong_passphrase();
    }
    plain.resize(most + rest);
    return plain;
  }

  void add_safe(const PKCS7& safe) {
    const int type = OBJ_obj2nid(safe.type);
    if (safe.d.ptr == nullptr || (type != NID_pkcs7_data && type != NID_pkcs7_encrypted)) {
      throw damaged_bundle();
    }
    const SecretBytes der = type == NID_pkcs7_data ? secret_copy(asn1::view(safe.d.data))
                                                   : decrypt(*safe.d.encrypted->enc_data->algorithm,
                                                             safe.d.encrypted->enc_data->enc_data);
    const auto bags = asn1::decode<Bags>(PKCS12_SAFEBAGS_it(), der);
    if (!bags) throw damaged_bundle();
    add_bags(bags.get());
  }

  // OpenSSL's parser has bounded the nesting.
  void add_bags(const Bags* bags) {
    for (int i = 0; i < sk_PKCS12_SAFEBAG_num(bags); ++i) {
      const PKCS12_SAFEBAG* bag = sk_PKCS12_SAFEBAG_value(bags, i);
      if (const auto* key = PKCS12_SAFEBAG_get0_p8inf(bag)) {
        contents.keys.push_back(asn1::encode(PKCS8_PRIV_KEY_INFO_it(), key));
      } else if (const auto* encrypted = PKCS12_SAFEBAG_get0_pkcs8(bag)) {
        add_encrypted_key(*encrypted);
      } else if (const auto* inner = PKCS12_SAFEBAG_get0_safes(bag)) {
        add_bags(inner);
      } else if (PKCS12_SAFEBAG_get_nid(bag) == NID_certBag) {
        const asn1::Owned<X509> certificate(PKCS12_SAFEBAG_get1_cert(bag), {X509_it()});
        if (!certificate) throw damaged_bundle();
        contents.certificates.push_back(asn1::encode(X509_it(), certificate.get()));
      }
    }
  }

  const Passphrase& source_;
  std::optional<SecretBytes> passphrase_;
  bool empty_is_null_ = false;
  double rounds_ = 0;
};

}  // namespace

std::optional<Unlocked> unlock(ByteView der, const Passphrase& passphrase) {
  const asn1::ErrorScope errors;
  Unlocker unlocker(passphrase);
  if (const auto encrypted = asn1::decode<X509_SIG>(X509_SIG_it(), der)) {
    unlocker.add_encrypted_key(*encrypted);
  } else if (const auto bundle = asn1::decode<PKCS12>(PKCS12_it(), der)) {
    unlocker.add_bundle(*bundle);
  } else {
    return std::nullopt;
  }
  return std::move(unlocker.contents);
}

SecretBytes lock(ByteView pkcs8, ByteView passphrase) {
  const asn1::ErrorScope errors;
  const auto key = asn1::decode<PKCS8_PRIV_KEY_INFO>(PKCS8_PRIV_KEY_INFO_it(), pkcs8);
  asn1::require(key != nullptr);
  uint8_t salt[16];
  fill_from_os(salt, sizeof salt);
  const asn1::Owned<X509_SIG> encrypted(
      PKCS8_encrypt(NID_hmacWithSHA256, EVP_aes_256_cbc(), passphrase.text().data(),
                    passphrase.size(), salt, sizeof salt, kRoundsWritten, key.get()),
      {X509_SIG_it()});
  if (!encrypted) throw DeviceError("OpenSSL could not encrypt the key with AES-256 and PBKDF2");
  return asn1::encode(X509_SIG_it(), encrypted.get());
}

}  // namespace pqaccel
