#include "host/openssl/key_object.hpp"

#include <openssl/core_names.h>

#include "host/openssl/params.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::openssl {

bool KeyObject::has_seed() const {
  return has_secret() && !curve && lattice->raw().size() == lattice->info().secret_key_bytes;
}

Key KeyObject::public_key() const {
  if (!lattice) throw InputError("the key is empty");
  return lattice->public_key();
}

const Key& KeyObject::secret_key() const {
  if (!has_secret()) throw InputError("this needs a private key");
  return *lattice;
}

SecretBytes KeyObject::public_bytes() const {
  return joined(algorithm(), {public_key().raw(), curve ? curve->public_bytes() : ByteView()});
}

SecretBytes KeyObject::secret_bytes() const {
  const SecretBytes expanded = secret_key().expanded();
  return joined(algorithm(), {expanded, curve ? curve->secret_bytes() : SecretBytes()});
}

void KeyObject::require_empty() const {
  if (lattice) throw InputError("a key cannot be changed once it is set");
}

void KeyObject::generate(ByteView seed) {
  const std::string& scheme = algorithm().scheme->name;
  Key key = seed.empty() ? single::keygen(scheme).secret_key : Key::from_raw(scheme, seed, true);
  if (algorithm().curve != nullptr) curve = CurveKey::generate(*algorithm().curve);
  lattice = std::move(key);
}

// All checks are here and not in encapsulation, so that libssl answers with illegal_parameter.
void KeyObject::set_public(ByteView bytes) {
  require_empty();
  const Algorithm& kind = algorithm();
  const Halves halves =
      split(kind, bytes, kind.scheme->public_key_bytes, kind.curve_public_bytes(), "public key");
  Key key = Key::from_raw(kind.scheme->name, halves.lattice);
  if (kind.curve != nullptr) curve = CurveKey::from_public(*kind.curve, halves.curve);
  lattice = std::move(key);
}

void KeyObject::import(int selection, const OSSL_PARAM* params) {
  require_empty();
  const Algorithm& kind = algorithm();
  const std::optional<ByteView> given_public = bytes_in(params, OSSL_PKEY_PARAM_PUB_KEY);
  std::optional<ByteView> given_secret;
  SecretBytes seed;
  if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) {
    given_secret = bytes_in(params, OSSL_PKEY_PARAM_PRIV_KEY);
    if (kind.curve == nullptr) read_bytes(params, kSeedParam, kind.scheme->secret_key_bytes, seed);
  }
  KeyObject made = *this;
  if (!seed.empty()) {
    made.generate(seed);
    if (given_secret && !equal(*given_secret, made.secret_bytes())) {
      throw InputError("the key's seed and its expanded form disagree");
    }
  } else if (given_secret) {
    const Halves halves = split(kind, *given_secret, kind.scheme->standard->expanded_key_bytes,
                                kind.curve_secret_bytes(), "private key");
    made.lattice = Key::from_raw(kind.scheme->name, halves.lattice, true);
    if (kind.curve != nullptr) made.curve = CurveKey::from_secret(*kind.curve, halves.curve);
  } else if (given_public) {
    return set_public(*given_public);
  } else {
    throw InputError("the parameters hold no key");
  }
  if (given_public && !equal(*given_public, made.public_bytes())) {
    throw InputError("the public key is not that of the private key");
  }
  *this = std::move(made);
}

int KeyObject::export_to(int selection, OSSL_CALLBACK* callback, void* argument) const {
  if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0 || !lattice) return 0;
  std::vector<OSSL_PARAM> params;
  SecretBytes public_part, secret_part;
  if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0 && has_secret()) {
    if (has_seed()) params.push_back(bytes_param(kSeedParam, lattice->raw()));
    params.push_back(bytes_param(OSSL_PKEY_PARAM_PRIV_KEY, secret_part = secret_bytes()));
  }
  if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0) {
    params.push_back(bytes_param(OSSL_PKEY_PARAM_PUB_KEY, public_part = public_bytes()));
  }
  params.push_back(OSSL_PARAM_construct_end());
  return callback(params.data(), argument);
}

}  // namespace pqaccel::openssl
