// What is behind an EVP_PKEY of ours.
#pragma once

#include "host/openssl/curve_key.hpp"
#include "host/openssl/provider.hpp"

namespace pqaccel::openssl {

// It starts empty and is filled once. Copies share the keys, so an operation keeps one of its own.
struct KeyObject {
  Provider* provider;
  size_t index;                     // into algorithms()
  std::optional<Key> lattice = {};  // the secret key, if there is one
  std::optional<CurveKey> curve = {};

  const Algorithm& algorithm() const { return algorithms()[index]; }
  bool has_secret() const { return lattice && lattice->is_secret(); }
  bool has_seed() const;

  // These two throw an InputError if it lacks that part.
  Key public_key() const;
  const Key& secret_key() const;

  // As OpenSSL's "pub" and "priv": the secret key is the expanded one.
  SecretBytes public_bytes() const;
  SecretBytes secret_bytes() const;

  // After an error the object is as it was.
  void generate(ByteView seed);
  void set_public(ByteView bytes);
  void import(int selection, const OSSL_PARAM* params);

  int export_to(int selection, OSSL_CALLBACK* callback, void* argument) const;

 private:
  void require_empty() const;
};

constexpr const char* kSeedParam = "seed";

// Whether a file of a secret key, or of a public one, is what a selection asks for. 0 is either.
template <bool kSecret>
int suits_selection(void* /*provider*/, int selection) {
  if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) return kSecret;
  return selection == 0 || (!kSecret && (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0);
}

}  // namespace pqaccel::openssl
