// ML-KEM, alone or beside a curve.
#include "host/openssl/key_object.hpp"
#include "host/openssl/params.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::openssl {
namespace {

constexpr const char* kKemCoinsParam = "ikme";

struct Kem {
  Provider* provider;
  std::optional<KeyObject> key = {};
  SecretBytes coins = {};  // for known-answer tests; they serve once

  size_t secret_bytes() const { return kSharedSecretBytes + key->algorithm().curve_secret_bytes(); }
};

int set_kem_params(void* context, const OSSL_PARAM* params) {
  return with<Kem>(context, [&](Kem& self) {
    read_bytes(params, kKemCoinsParam, 32, self.coins);
    return 1;
  });
}

const OSSL_PARAM* settable_kem_params(void* /*context*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(kKemCoinsParam), OSSL_PARAM_END};
  return kParams;
}

template <Op kOp>
int start_kem(void* context, void* key, const OSSL_PARAM* params) {
  return with<Kem>(context, [&](Kem& self) {
    self.key = as<KeyObject>(key);
    self.coins = SecretBytes();
    // Each throws if the key lacks that part.
    kOp == Op::kDecaps ? self.key->secret_key() : self.key->public_key();
    return set_kem_params(context, params);
  });
}

// Each size is the room on entry. Without a buffer for the ciphertext, only the sizes are wanted.
int encapsulate(void* context, uint8_t* sent, size_t* sent_size, uint8_t* secret,
                size_t* secret_size) {
  return with<Kem>(context, [&](Kem& self) {
    const Algorithm& algorithm = self.key->algorithm();
    if (sent == nullptr) {
      if (sent_size != nullptr) *sent_size = algorithm.output_bytes();
      if (secret_size != nullptr) *secret_size = self.secret_bytes();
      return sent_size != nullptr || secret_size != nullptr;
    }
    require_room(sent_size != nullptr ? *sent_size : 0, algorithm.output_bytes(), "the ciphertext");
    require_room(secret != nullptr && secret_size != nullptr ? *secret_size : 0,
                 self.secret_bytes(), "the shared secret");
    Call call{Op::kEncaps, self.key->public_key(), {}};
    if (self.coins.empty()) {
      call = self.provider->gatherer.run(std::move(call));
    } else {
      call.sent.resize(algorithm.scheme->output_bytes);
      call.secret.resize(kSharedSecretBytes);
      single::encaps(call.key, call.sent, call.secret, std::exchange(self.coins, {}));
    }
    if (algorithm.curve != nullptr) {
      const CurveKey ephemeral = CurveKey::generate(*algorithm.curve);
      call.secret = joined(algorithm, {call.secret, ephemeral.agree(*self.key->curve)});
      call.sent = joined(algorithm, {call.sent, ephemeral.public_bytes()});
    }
    give(call.sent, sent, sent_size);
    give(call.secret, secret, secret_size);
    return true;
  });
}

int decapsulate(void* context, uint8_t* secret, size_t* secret_size, const uint8_t* sent,
                size_t sent_size) {
  return with<Kem>(context, [&](Kem& self) {
    const Algorithm& algorithm = self.key->algorithm();
    if (secret == nullptr) {
      if (secret_size != nullptr) *secret_size = self.secret_bytes();
      return secret_size != nullptr;
    }
    if (secret_size != nullptr)
      require_room(*secret_size, self.secret_bytes(), "the shared secret");
    const Halves halves = split(algorithm, {sent, sent_size}, algorithm.scheme->output_bytes,
                                algorithm.curve_public_bytes(), "ciphertext");
    SecretBytes agreed;
    if (algorithm.curve != nullptr) {
      agreed = self.key->curve->agree(CurveKey::from_public(*algorithm.curve, halves.curve));
    }
    const Call call = self.provider->gatherer.run(
        {Op::kDecaps, self.key->secret_key(), {}, secret_copy(halves.lattice)});
    give(joined(algorithm, {call.secret, agreed}), secret, secret_size);
    return true;
  });
}

}  // namespace

const OSSL_DISPATCH* kem_functions() {
  static const OSSL_DISPATCH all[] = {
      entry<OSSL_FUNC_kem_newctx_fn>(OSSL_FUNC_KEM_NEWCTX, new_context<Kem>),
      entry<OSSL_FUNC_kem_dupctx_fn>(OSSL_FUNC_KEM_DUPCTX, copy_context<Kem>),
      entry<OSSL_FUNC_kem_freectx_fn>(OSSL_FUNC_KEM_FREECTX, free_context<Kem>),
      entry<OSSL_FUNC_kem_encapsulate_init_fn>(OSSL_FUNC_KEM_ENCAPSULATE_INIT,
                                               start_kem<Op::kEncaps>),
      entry<OSSL_FUNC_kem_encapsulate_fn>(OSSL_FUNC_KEM_ENCAPSULATE, encapsulate),
      entry<OSSL_FUNC_kem_decapsulate_init_fn>(OSSL_FUNC_KEM_DECAPSULATE_INIT,
                                               start_kem<Op::kDecaps>),
      entry<OSSL_FUNC_kem_decapsulate_fn>(OSSL_FUNC_KEM_DECAPSULATE, decapsulate),
      entry<OSSL_FUNC_kem_set_ctx_params_fn>(OSSL_FUNC_KEM_SET_CTX_PARAMS, set_kem_params),
      entry<OSSL_FUNC_kem_settable_ctx_params_fn>(OSSL_FUNC_KEM_SETTABLE_CTX_PARAMS,
                                                  settable_kem_params),
      {}};
  return all;
}

}  // namespace pqaccel::openssl
