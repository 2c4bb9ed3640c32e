#include <openssl/core_names.h>

#include "host/openssl/key_object.hpp"
#include "host/openssl/params.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::openssl {
namespace {

constexpr const char* kCategoryParam = "security-category";

struct Generation {
  Provider* provider;
  size_t index;
  bool makes_key = false;  // libssl asks for parameters alone, and sets the peer's share in them
  SecretBytes seed = {};
};

int set_generation_params(void* context, const OSSL_PARAM* params) {
  return with<Generation>(context, [&](Generation& self) {
    const Algorithm& algorithm = algorithms()[self.index];
    if (algorithm.curve != nullptr && bytes_in(params, kSeedParam)) {
      throw InputError("a hybrid key has no seed");
    }
    read_bytes(params, kSeedParam, algorithm.scheme->secret_key_bytes, self.seed);
    return 1;
  });
}

void* start_generation(void* context, int selection, const OSSL_PARAM* params) {
  std::unique_ptr<Generation> self(static_cast<Generation*>(context));
  if (!self || set_generation_params(context, params) == 0) return nullptr;
  self->makes_key = (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0;
  return self.release();
}

const OSSL_PARAM* settable_generation_params(void* /*context*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(kSeedParam), OSSL_PARAM_END};
  return kParams;
}

// A seed serves once, so a context that is used again does not repeat its key.
void* generate_key(void* context, OSSL_CALLBACK* /*progress*/, void* /*argument*/) {
  return with<Generation>(context, [](Generation& self) {
    KeyObject key{self.provider, self.index};
    if (self.makes_key) key.generate(std::exchange(self.seed, {}));
    return new KeyObject(std::move(key));
  });
}

// The reference is a decoder's object.
void* load_key(const void* reference, size_t size) {
  return size == sizeof(KeyObject) ? copy_context<KeyObject>(const_cast<void*>(reference))
                                   : nullptr;
}

int key_has(const void* key, int selection) {
  if (key == nullptr) return 0;
  const KeyObject& self = as<KeyObject>(key);
  if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) return self.has_secret();
  return (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) == 0 || self.lattice.has_value();
}

int keys_match(const void* key, const void* other_key, int selection) {
  return with<KeyObject>(key, [&](const KeyObject& self) {
    const KeyObject& other = as<KeyObject>(other_key);
    if (self.index != other.index) return false;
    if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0) return true;
    return self.lattice && other.lattice && equal(self.public_bytes(), other.public_bytes());
  });
}

bool halves_work_together(const Key& key) {
  SecretBytes sent(key.info().output_bytes);
  if (key.info().offers(Op::kSign)) {
    single::sign(key, {}, sent);
    return single::verify(key, {}, sent);
  }
  SecretBytes secret(kSharedSecretBytes), recovered(kSharedSecretBytes);
  single::encaps(key, sent, secret);
  single::decaps(key, sent, recovered);
  return equal(secret, recovered);
}

// Each part was checked when it came in.
int validate_key(const void* key, int selection, int /*thoroughness*/) {
  return with<KeyObject>(key, [&](const KeyObject& self) {
    if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0 &&
        !halves_work_together(self.secret_key())) {
      throw InputError("the private key does not work with its public key");
    }
    return key_has(key, selection);
  });
}

void* copy_key(const void* key, int selection) {
  return with<KeyObject>(key, [&](const KeyObject& self) {
    KeyObject copy{self.provider, self.index};
    if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) {
      copy = self;
    } else if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0 && self.lattice) {
      copy.set_public(self.public_bytes());
    }
    return new KeyObject(std::move(copy));
  });
}

int import_key(void* key, int selection, const OSSL_PARAM* params) {
  return with<KeyObject>(key, [&](KeyObject& self) {
    if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0) return 0;
    self.import(selection, params);
    return 1;
  });
}

int export_key(void* key, int selection, OSSL_CALLBACK* callback, void* argument) {
  return with<KeyObject>(
      key, [&](const KeyObject& self) { return self.export_to(selection, callback, argument); });
}

const OSSL_PARAM* key_parts(int selection) {
  static constexpr OSSL_PARAM kParams[] = {known(kSeedParam), known(OSSL_PKEY_PARAM_PRIV_KEY),
                                           known(OSSL_PKEY_PARAM_PUB_KEY), OSSL_PARAM_END};
  return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0 ? kParams : nullptr;
}

const OSSL_PARAM* gettable_key_params(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {
      known(OSSL_PKEY_PARAM_BITS, OSSL_PARAM_INTEGER),
      known(OSSL_PKEY_PARAM_SECURITY_BITS, OSSL_PARAM_INTEGER),
      known(OSSL_PKEY_PARAM_MAX_SIZE, OSSL_PARAM_INTEGER),
      known(kCategoryParam, OSSL_PARAM_INTEGER),
      known(OSSL_PKEY_PARAM_MANDATORY_DIGEST, OSSL_PARAM_UTF8_STRING),
      known(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
      known(OSSL_PKEY_PARAM_PUB_KEY),
      known(OSSL_PKEY_PARAM_PRIV_KEY),
      known(kSeedParam),
      OSSL_PARAM_END};
  return kParams;
}

int get_key_params(void* key, OSSL_PARAM* params) {
  return with<KeyObject>(key, [&](const KeyObject& self) {
    const Algorithm& algorithm = self.algorithm();
    answer_number(params, OSSL_PKEY_PARAM_BITS, algorithm.bits);
    answer_number(params, OSSL_PKEY_PARAM_SECURITY_BITS, algorithm.security_bits);
    answer_number(params, OSSL_PKEY_PARAM_MAX_SIZE, algorithm.output_bytes());
    answer_number(params, kCategoryParam, algorithm.category);
    OSSL_PARAM* digest = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
    if (digest != nullptr && algorithm.signs()) {  // empty: the message is signed as it is
      require_param(OSSL_PARAM_set_utf8_string(digest, ""), digest->key);
    }
    if (!self.lattice) return 1;
    for (const char* name : {OSSL_PKEY_PARAM_PUB_KEY, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY}) {
      answer_bytes(params, name, [&] { return self.public_bytes(); });
    }
    if (!self.has_secret()) return 1;
    answer_bytes(params, OSSL_PKEY_PARAM_PRIV_KEY, [&] { return self.secret_bytes(); });
    if (self.has_seed()) answer_bytes(params, kSeedParam, [&] { return self.lattice->raw(); });
    return 1;
  });
}

const OSSL_PARAM* settable_key_params(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
                                           OSSL_PARAM_END};
  return kParams;
}

int set_key_params(void* key, const OSSL_PARAM* params) {
  return with<KeyObject>(key, [&](KeyObject& self) {
    if (const auto share = bytes_in(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY)) {
      self.set_public(*share);
    }
    return 1;
  });
}

template <size_t kIndex>
struct KeyManager {
  static void* start(void* provider, int selection, const OSSL_PARAM* params) {
    return start_generation(new_context<Generation, kIndex>(provider), selection, params);
  }

  static const OSSL_DISPATCH* functions() {
    static const OSSL_DISPATCH all[] = {
        entry<OSSL_FUNC_keymgmt_new_fn>(OSSL_FUNC_KEYMGMT_NEW, new_context<KeyObject, kIndex>),
        entry<OSSL_FUNC_keymgmt_free_fn>(OSSL_FUNC_KEYMGMT_FREE, free_context<KeyObject>),
        entry<OSSL_FUNC_keymgmt_dup_fn>(OSSL_FUNC_KEYMGMT_DUP, copy_key),
        entry<OSSL_FUNC_keymgmt_load_fn>(OSSL_FUNC_KEYMGMT_LOAD, load_key),
        entry<OSSL_FUNC_keymgmt_has_fn>(OSSL_FUNC_KEYMGMT_HAS, key_has),
        entry<OSSL_FUNC_keymgmt_match_fn>(OSSL_FUNC_KEYMGMT_MATCH, keys_match),
        entry<OSSL_FUNC_keymgmt_validate_fn>(OSSL_FUNC_KEYMGMT_VALIDATE, validate_key),
        entry<OSSL_FUNC_keymgmt_import_fn>(OSSL_FUNC_KEYMGMT_IMPORT, import_key),
        entry<OSSL_FUNC_keymgmt_import_types_fn>(OSSL_FUNC_KEYMGMT_IMPORT_TYPES, key_parts),
        entry<OSSL_FUNC_keymgmt_export_fn>(OSSL_FUNC_KEYMGMT_EXPORT, export_key),
        entry<OSSL_FUNC_keymgmt_export_types_fn>(OSSL_FUNC_KEYMGMT_EXPORT_TYPES, key_parts),
        entry<OSSL_FUNC_keymgmt_get_params_fn>(OSSL_FUNC_KEYMGMT_GET_PARAMS, get_key_params),
        entry<OSSL_FUNC_keymgmt_gettable_params_fn>(OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS,
                                                    gettable_key_params),
        entry<OSSL_FUNC_keymgmt_set_params_fn>(OSSL_FUNC_KEYMGMT_SET_PARAMS, set_key_params),
        entry<OSSL_FUNC_keymgmt_settable_params_fn>(OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS,
                                                    settable_key_params),
        entry<OSSL_FUNC_keymgmt_gen_init_fn>(OSSL_FUNC_KEYMGMT_GEN_INIT, start),
        entry<OSSL_FUNC_keymgmt_gen_set_params_fn>(OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS,
                                                   set_generation_params),
        entry<OSSL_FUNC_keymgmt_gen_settable_params_fn>(OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS,
                                                        settable_generation_params),
        entry<OSSL_FUNC_keymgmt_gen_fn>(OSSL_FUNC_KEYMGMT_GEN, generate_key),
        entry<OSSL_FUNC_keymgmt_gen_cleanup_fn>(OSSL_FUNC_KEYMGMT_GEN_CLEANUP,
                                                free_context<Generation>),
        {}};
    return all;
  }
};

}  // namespace

const OSSL_DISPATCH* key_manager_functions(size_t algorithm) {
  return functions_at<KeyManager>(algorithm);
}

}  // namespace pqaccel::openssl
