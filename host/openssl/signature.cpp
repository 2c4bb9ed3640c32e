// ML-DSA, of a whole message or of one in pieces.
#include <openssl/core_names.h>

#include "host/openssl/key_object.hpp"
#include "host/openssl/params.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::openssl {
namespace {

// These parameters, and the functions for messages, are newer than the headers of 3.0.
constexpr const char *kContextParam = "context-string", *kCoinsParam = "test-entropy",
                     *kDeterministicParam = "deterministic", *kEncodingParam = "message-encoding",
                     *kMuParam = "mu", *kSignatureParam = "signature";
enum MessageFunction {
  kSignMessageInit = 27,
  kSignMessageUpdate,
  kSignMessageFinal,
  kVerifyMessageInit,
  kVerifyMessageUpdate,
  kVerifyMessageFinal,
};

struct Signing {
  Provider* provider;
  std::optional<Key> key = {};
  SignatureForm form = {};
  SecretBytes coins = {}, signature = {};

  // The pieces so far: hashed in the pure form, and held in the two forms for tests.
  std::optional<single::Mu> mu = {};
  SecretBytes held = {};

  void forget_message() {
    mu.reset();
    held.clear();
  }

  void update(ByteView piece) {
    if (form.external_mu || form.internal) return append(held, piece);
    if (!mu) mu.emplace(*key, form.context);
    mu->update(piece);
  }

  // Ends the message, and gives it in the form that says what it is.
  std::pair<SecretBytes, SignatureForm> finish() {
    update({});
    SignatureForm ended;
    ended.deterministic = form.deterministic && coins.empty();
    ended.internal = form.internal && !form.external_mu;
    ended.external_mu = !ended.internal;
    SecretBytes message = form.external_mu || form.internal ? held : secret_copy(mu->value());
    forget_message();
    if (ended.external_mu && message.size() != sizeof Call::mu) {
      throw InputError(join("mu has ", sizeof Call::mu, " bytes, not ", message.size()));
    }
    return {std::move(message), std::move(ended)};
  }

  Call gathered(Op op, const Key& half, ByteView message, ByteView sent = {}) const {
    Call call{op, half, {}, secret_copy(sent)};
    give(message, call.mu.data(), nullptr);
    return provider->gatherer.run(std::move(call));
  }
};

int set_signing_params(void* context, const OSSL_PARAM* params) {
  return with<Signing>(context, [&](Signing& self) {
    SignatureForm form = self.form;
    if (const auto text = bytes_in(params, kContextParam)) {
      if (text->size() > 255) {
        throw InputError(join("a context has at most 255 bytes, not ", text->size()));
      }
      form.context.assign(text->begin(), text->end());
    }
    bool encodes = !form.internal;
    read_flag(params, kEncodingParam, encodes);
    form.internal = !encodes;
    read_flag(params, kMuParam, form.external_mu);
    read_flag(params, kDeterministicParam, form.deterministic);
    if ((self.mu || !self.held.empty()) &&
        (form.context != self.form.context || form.internal != self.form.internal ||
         form.external_mu != self.form.external_mu)) {
      throw InputError("the context and the form cannot change in the middle of a message");
    }
    read_bytes(params, kCoinsParam, 32, self.coins);
    if (const auto signature = bytes_in(params, kSignatureParam))
      assign(self.signature, *signature);
    self.form = std::move(form);
    return 1;
  });
}

const OSSL_PARAM* settable_signing_params(void* /*context*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(kContextParam),
                                           known(kCoinsParam),
                                           known(kDeterministicParam, OSSL_PARAM_INTEGER),
                                           known(kEncodingParam, OSSL_PARAM_INTEGER),
                                           known(kMuParam, OSSL_PARAM_INTEGER),
                                           known(kSignatureParam),
                                           OSSL_PARAM_END};
  return kParams;
}

int get_signing_params(void* context, OSSL_PARAM* params) {
  return with<Signing>(context, [&](const Signing& self) {
    if (!self.key) throw InputError("there is no key yet");
    const auto& arcs = self.key->info().standard->oid_arcs;
    answer_bytes(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID, [&] {
      return Bytes{0x30, 11, 0x06, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, arcs[0], arcs[1]};
    });
    return 1;
  });
}

const OSSL_PARAM* gettable_signing_params(void* /*context*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {known(OSSL_SIGNATURE_PARAM_ALGORITHM_ID),
                                           OSSL_PARAM_END};
  return kParams;
}

// Without a key it starts again with the last one.
template <Op kOp>
int start_signing(void* context, void* key, const OSSL_PARAM* params) {
  return with<Signing>(context, [&](Signing& self) {
    if (key != nullptr) {
      const KeyObject& given = as<KeyObject>(key);
      if (!given.algorithm().signs()) throw InputError("the key is not one of ML-DSA");
      self.key = kOp == Op::kSign ? given.secret_key() : given.public_key();
    }
    if (!self.key) throw InputError("there is no key");
    if (kOp == Op::kSign && !self.key->is_secret()) throw InputError("this needs a private key");
    self.forget_message();
    self.form.external_mu = false;
    return set_signing_params(context, params);
  });
}

template <Op kOp>
int start_without_digest(void* context, const char* digest, void* key, const OSSL_PARAM* params) {
  return with<Signing>(context, [&](Signing& /*self*/) {
    if (digest != nullptr && digest[0] != '\0') {
      throw InputError(join("ML-DSA signs the message itself; leave out ", excerpt(digest)));
    }
    return start_signing<kOp>(context, key, params);
  });
}

int add_piece(void* context, const uint8_t* piece, size_t size) {
  return with<Signing>(context, [&](Signing& self) {
    self.update({piece, size});
    return 1;
  });
}

// Without a buffer, only the size is wanted.
int sign_message(void* context, uint8_t* signature, size_t* size, size_t room,
                 const uint8_t* last_piece, size_t piece_size) {
  return with<Signing>(context, [&](Signing& self) {
    const size_t bytes = self.key->info().output_bytes;
    if (signature != nullptr) {
      require_room(room, bytes, "the signature");
      self.update({last_piece, piece_size});
      const auto [message, form] = self.finish();
      if (form.internal || form.deterministic || !self.coins.empty()) {
        single::sign(*self.key, message, {signature, room}, form, self.coins);
      } else {
        give(self.gathered(Op::kSign, *self.key, message).sent, signature, nullptr);
      }
    }
    *size = bytes;
    return 1;
  });
}

int sign_pieces(void* context, uint8_t* signature, size_t* size, size_t room) {
  return sign_message(context, signature, size, room, nullptr, 0);
}

int verify_message(void* context, const uint8_t* signature, size_t size, const uint8_t* last_piece,
                   size_t piece_size) {
  return with<Signing>(context, [&](Signing& self) {
    self.update({last_piece, piece_size});
    auto [message, form] = self.finish();
    form.deterministic = false;
    const Key key = self.key->public_key();
    if (size != key.info().output_bytes) {
      throw InputError(join("a signature of ", key.scheme(), " has ", key.info().output_bytes,
                            " bytes, not ", size));
    }
    if (form.internal) return single::verify(key, message, {signature, size}, form);
    return self.gathered(Op::kVerify, key, message, {signature, size}).valid;
  });
}

int verify_pieces(void* context, const uint8_t* signature, size_t size) {
  return verify_message(context, signature, size, nullptr, 0);
}

int verify_signature_param(void* context) {
  const SecretBytes& signature = as<Signing>(context).signature;
  return verify_pieces(context, signature.data(), signature.size());
}

}  // namespace

const OSSL_DISPATCH* signature_functions() {
  using Start = OSSL_FUNC_signature_sign_init_fn;
  using StartDigest = OSSL_FUNC_signature_digest_sign_init_fn;
  using Update = OSSL_FUNC_signature_digest_sign_update_fn;
  using Sign = OSSL_FUNC_signature_sign_fn;
  using SignFinal = OSSL_FUNC_signature_digest_sign_final_fn;
  using Verify = OSSL_FUNC_signature_verify_fn;
  static const OSSL_DISPATCH all[] = {
      entry<OSSL_FUNC_signature_newctx_fn>(
          OSSL_FUNC_SIGNATURE_NEWCTX,
          [](void* provider, const char* /*query*/) { return new_context<Signing>(provider); }),
      entry<OSSL_FUNC_signature_dupctx_fn>(OSSL_FUNC_SIGNATURE_DUPCTX, copy_context<Signing>),
      entry<OSSL_FUNC_signature_freectx_fn>(OSSL_FUNC_SIGNATURE_FREECTX, free_context<Signing>),
      entry<Start>(OSSL_FUNC_SIGNATURE_SIGN_INIT, start_signing<Op::kSign>),
      entry<Sign>(OSSL_FUNC_SIGNATURE_SIGN, sign_message),
      entry<Start>(OSSL_FUNC_SIGNATURE_VERIFY_INIT, start_signing<Op::kVerify>),
      entry<Verify>(OSSL_FUNC_SIGNATURE_VERIFY, verify_message),
      entry<StartDigest>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT, start_without_digest<Op::kSign>),
      entry<Update>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE, add_piece),
      entry<SignFinal>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL, sign_pieces),
      entry<Sign>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN, sign_message),
      entry<StartDigest>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT, start_without_digest<Op::kVerify>),
      entry<Update>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE, add_piece),
      entry<OSSL_FUNC_signature_digest_verify_final_fn>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_FINAL,
                                                        verify_pieces),
      entry<Verify>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY, verify_message),
      entry<Start>(kSignMessageInit, start_signing<Op::kSign>),
      entry<Update>(kSignMessageUpdate, add_piece),
      entry<SignFinal>(kSignMessageFinal, sign_pieces),
      entry<Start>(kVerifyMessageInit, start_signing<Op::kVerify>),
      entry<Update>(kVerifyMessageUpdate, add_piece),
      entry<int(void*)>(kVerifyMessageFinal, verify_signature_param),
      entry<OSSL_FUNC_signature_get_ctx_params_fn>(OSSL_FUNC_SIGNATURE_GET_CTX_PARAMS,
                                                   get_signing_params),
      entry<OSSL_FUNC_signature_gettable_ctx_params_fn>(OSSL_FUNC_SIGNATURE_GETTABLE_CTX_PARAMS,
                                                        gettable_signing_params),
      entry<OSSL_FUNC_signature_set_ctx_params_fn>(OSSL_FUNC_SIGNATURE_SET_CTX_PARAMS,
                                                   set_signing_params),
      entry<OSSL_FUNC_signature_settable_ctx_params_fn>(OSSL_FUNC_SIGNATURE_SETTABLE_CTX_PARAMS,
                                                        settable_signing_params),
      {}};
  return all;
}

}  // namespace pqaccel::openssl
