// Keys, encapsulation and signatures. test_openssl_keys.py compares them with OpenSSL's own.
#include <gtest/gtest.h>
#include <openssl/decoder.h>
#include <openssl/x509.h>

#include "host/openssl/tests/program.hpp"

namespace pqaccel::testing {
namespace {

#define EXPECT_REFUSED(work, cause) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, failure_of([&] { work; }))

TEST(Evp, EveryKemAgreesThroughRawKeys) {
  const Library library;
  for (const char* name : {"ML-KEM-512", "MLKEM768", "2.16.840.1.101.3.4.4.3", "X25519MLKEM768",
                           "SecP256r1MLKEM768", "SecP384r1MLKEM1024"}) {
    SCOPED_TRACE(name);
    const Pkey key = library.generate(name);
    EXPECT_STREQ(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key.get())), "pqaccel");
    const Pkey theirs = library.import(name, part_of(key, "pub"));
    const Pkey again = library.import(name, part_of(key, "priv"), true);
    const Pkey copy(EVP_PKEY_dup(key.get()), EVP_PKEY_free);
    EXPECT_EQ(EVP_PKEY_eq(again.get(), theirs.get()), 1);
    EXPECT_EQ(EVP_PKEY_eq(key.get(), library.generate(name).get()), 0);

    Encapsulation made = library.encapsulate(theirs);
    EXPECT_EQ(made.sent.size(), static_cast<size_t>(EVP_PKEY_get_size(key.get())));
    for (const Pkey& one : {key, again, copy}) {
      EXPECT_EQ(library.decapsulate(one, made.sent), made.secret);
    }
    made.sent[500] ^= 1;
    EXPECT_NE(library.decapsulate(key, made.sent), made.secret);

    EXPECT_REFUSED(library.decapsulate(theirs, made.sent), "needs a private key");
    EXPECT_REFUSED(library.encapsulate(theirs, made.sent.size() - 1), "bytes of room");
    made.sent.pop_back();
    EXPECT_REFUSED(library.decapsulate(key, made.sent), "a ciphertext of");
    const Bytes share = part_of(theirs, "encoded-pub-key");
    EXPECT_REFUSED(must(EVP_PKEY_set1_encoded_public_key(key.get(), share.data(), share.size())),
                   "cannot be changed");
  }
}

TEST(Evp, AServersBadPointIsRefused) {
  const Library library;
  const Pkey montgomery = library.generate("X25519MLKEM768");
  Bytes sent = library.encapsulate(montgomery).sent;
  std::fill(sent.end() - 32, sent.end(), 0);
  EXPECT_REFUSED(library.decapsulate(montgomery, sent), "small order");

  const Pkey nist = library.generate("SecP256r1MLKEM768");
  sent = library.encapsulate(nist).sent;
  sent[10] ^= 1;
  EXPECT_REFUSED(library.decapsulate(nist, sent), "point of P-256");
}

TEST(Evp, ADamagedKeyIsRefusedWithItsCause) {
  const Library library;
  const Pkey key = library.generate("ML-KEM-512");
  Bytes der(i2d_PUBKEY(key.get(), nullptr));
  uint8_t* end = der.data();
  i2d_PUBKEY(key.get(), &end);
  const auto decode = [&] {
    EVP_PKEY* made = nullptr;
    const std::shared_ptr<OSSL_DECODER_CTX> decoder(
        OSSL_DECODER_CTX_new_for_pkey(&made, "DER", nullptr, nullptr, 0, library.get(), nullptr),
        OSSL_DECODER_CTX_free);
    const uint8_t* next = der.data();
    size_t left = der.size();
    must(OSSL_DECODER_from_data(decoder.get(), &next, &left) == 1);
    return Pkey(made, EVP_PKEY_free);
  };
  EXPECT_EQ(EVP_PKEY_eq(decode().get(), key.get()), 1);
  std::fill_n(&der[100], 3, 0xff);
  EXPECT_REFUSED(decode(), "not below q");
}

TEST(Evp, ASignatureBindsItsMessageAndContext) {
  const Library library;
  char text[256] = "ours";
  const OSSL_PARAM context[] = {OSSL_PARAM_octet_string("context-string", text, 4), OSSL_PARAM_END};
  const OSSL_PARAM too_long[] = {OSSL_PARAM_octet_string("context-string", text, 256),
                                 OSSL_PARAM_END};
  for (const char* name : {"ML-DSA-44", "MLDSA65", "id-ml-dsa-87"}) {
    const Pkey key = library.generate(name), theirs = library.import(name, part_of(key, "pub"));
    for (const Bytes& message : {Bytes(), Bytes(1000, 7)}) {
      Bytes signature = library.sign(key, message, context);
      EXPECT_NE(signature, library.sign(key, message, context));
      EXPECT_TRUE(library.verify(theirs, message, signature, context));
      EXPECT_FALSE(library.verify(theirs, message, signature));
      EXPECT_FALSE(library.verify(theirs, {1}, signature, context));
      signature.push_back(0);
      EXPECT_REFUSED(must(library.verify(theirs, message, signature, context)), "bytes, not");
    }
    EXPECT_REFUSED(library.sign(theirs, {}), "needs a private key");
    EXPECT_REFUSED(library.sign(key, {}, too_long), "at most 255");
  }
}

TEST(Evp, ACopyOfASigningContextGoesOnByItself) {
  const Library library;
  const Pkey key = library.generate("ML-DSA-44");
  Library::Digest original = library.signer(key), copy(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  must(EVP_DigestSignUpdate(original.get(), "a", 1) &&
       EVP_MD_CTX_copy_ex(copy.get(), original.get()) &&
       EVP_DigestSignUpdate(original.get(), "x", 1));
  original.reset();
  Bytes signature(EVP_PKEY_get_size(key.get()));
  size_t size = signature.size();
  must(EVP_DigestSignUpdate(copy.get(), "b", 1) &&
       EVP_DigestSignFinal(copy.get(), signature.data(), &size));
  EXPECT_TRUE(library.verify(key, {'a', 'b'}, signature));
}

}  // namespace
}  // namespace pqaccel::testing
