#include "host/openssl/provider.hpp"

#include <openssl/core_names.h>
#include <openssl/prov_ssl.h>
#include <strings.h>

#include "host/openssl/own_crypto.hpp"
#include "host/openssl/params.hpp"

namespace pqaccel::openssl {
namespace {

constexpr const char* kCpuBatched = "cpu-batched-calls";
constexpr const char* kCardBatched = "card-batched-calls";

const OSSL_ALGORITHM* query_operation(void* context, int operation, int* no_cache) {
  const Provider& self = as<Provider>(context);
  *no_cache = 0;
  switch (operation) {
    case OSSL_OP_KEYMGMT:
      return self.key_managers.data();
    case OSSL_OP_KEM:
      return self.kems.data();
    case OSSL_OP_SIGNATURE:
      return self.signatures.data();
    case OSSL_OP_ENCODER:
      return self.encoders.data();
    case OSSL_OP_DECODER:
      return self.decoders.data();
    default:
      return nullptr;
  }
}

// The names for signatures are spelled out, since the headers of 3.0 lack them.
int describe_for_tls(Algorithm algorithm, OSSL_CALLBACK* callback, void* argument) {
  int oldest = TLS1_3_VERSION, newest = 0, never = -1;
  unsigned is_kem = 1;
  const bool signs = algorithm.signs();
  std::vector<OSSL_PARAM> params = {
      OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &oldest),
      OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &newest),
      OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &never),
      OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &never),
      text_param(signs ? "tls-sigalg-iana-name" : OSSL_CAPABILITY_TLS_GROUP_NAME,
                 algorithm.tls_name),
      text_param(signs ? "tls-sigalg-name" : OSSL_CAPABILITY_TLS_GROUP_ALG, algorithm.name),
      OSSL_PARAM_construct_uint(signs ? "tls-sigalg-code-point" : OSSL_CAPABILITY_TLS_GROUP_ID,
                                &algorithm.tls_code),
      OSSL_PARAM_construct_uint(
          signs ? "tls-sigalg-sec-bits" : OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS,
          &algorithm.security_bits)};
  if (signs) {
    params.push_back(text_param("tls-sigalg-oid", algorithm.oid));
  } else {
    params.push_back(text_param(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, algorithm.name));
    params.push_back(OSSL_PARAM_construct_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &is_kem));
  }
  params.push_back(OSSL_PARAM_construct_end());
  return callback(params.data(), argument);
}

// libssl drops a group whose key manager is another provider's. So plain ML-KEM's groups are here
// too, or preferring this provider would take them from 3.5.
int get_capabilities(void* context, const char* capability, OSSL_CALLBACK* callback,
                     void* argument) {
  return as<Provider>(context).core.guard([&] {
    for (const Algorithm& algorithm : algorithms()) {
      if (strcasecmp(capability, algorithm.signs() ? "TLS-SIGALG" : "TLS-GROUP") != 0) continue;
      if (describe_for_tls(algorithm, callback, argument) == 0) return 0;
    }
    return 1;
  });
}

const OSSL_PARAM* gettable_provider_params(void* /*context*/) {
  static constexpr OSSL_PARAM kParams[] = {known(OSSL_PROV_PARAM_NAME, OSSL_PARAM_UTF8_PTR),
                                           known(OSSL_PROV_PARAM_VERSION, OSSL_PARAM_UTF8_PTR),
                                           known(OSSL_PROV_PARAM_BUILDINFO, OSSL_PARAM_UTF8_PTR),
                                           known(OSSL_PROV_PARAM_STATUS, OSSL_PARAM_INTEGER),
                                           known(kCpuBatched, OSSL_PARAM_UNSIGNED_INTEGER),
                                           known(kCardBatched, OSSL_PARAM_UNSIGNED_INTEGER),
                                           OSSL_PARAM_END};
  return kParams;
}

int get_provider_params(void* context, OSSL_PARAM* params) {
  const Provider& self = as<Provider>(context);
  return self.core.guard([&] {
    for (const auto& [name, text] : {std::pair{OSSL_PROV_PARAM_NAME, "pqaccel"},
                                     {OSSL_PROV_PARAM_VERSION, PQACCEL_VERSION},
                                     {OSSL_PROV_PARAM_BUILDINFO, OPENSSL_VERSION_TEXT}}) {
      OSSL_PARAM* param = OSSL_PARAM_locate(params, name);
      require_param(param == nullptr || OSSL_PARAM_set_utf8_ptr(param, text), name);
    }
    answer_number(params, OSSL_PROV_PARAM_STATUS, 1);
    answer_number(params, kCpuBatched, self.gatherer.cpu_batched);
    answer_number(params, kCardBatched, self.gatherer.card_batched);
    return 1;
  });
}

// OpenSSL goes on in silence without a provider that fails to start, so the cause is logged too.
Settings settings_from(const Core& core) {
  try {
    return Settings([&](const char* name) { return core.setting(name); });
  } catch (const InputError& error) {
    log_line(join("the provider's settings are wrong: ", error.what()));
    throw;
  }
}

}  // namespace

Provider::Provider(const Core& core)
    : core(core), gatherer(settings_from(core), AsyncJobs(core.some_function())) {
  own_context();  // before any fork
  for (size_t index = 0; index < kAlgorithmCount; ++index) {
    const Algorithm& algorithm = algorithms()[index];
    const auto offer = [&](std::vector<OSSL_ALGORITHM>& list, const OSSL_DISPATCH* functions) {
      list.push_back({algorithm.all_names.c_str(), "provider=pqaccel", functions, nullptr});
    };
    offer(key_managers, key_manager_functions(index));
    if (algorithm.signs()) {
      offer(signatures, signature_functions());
    } else {
      offer(kems, kem_functions());
    }
    if (algorithm.oid.empty()) continue;
    core.introduce(algorithm);
    add_encoders(index, encoders);
    add_decoders(index, decoders);
  }
  for (auto* list : {&key_managers, &kems, &signatures, &encoders, &decoders}) list->push_back({});
}

int start_provider(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* in,
                   const OSSL_DISPATCH** out, void** context) {
  static const OSSL_DISPATCH functions[] = {
      entry<OSSL_FUNC_provider_teardown_fn>(OSSL_FUNC_PROVIDER_TEARDOWN, free_context<Provider>),
      entry<OSSL_FUNC_provider_query_operation_fn>(OSSL_FUNC_PROVIDER_QUERY_OPERATION,
                                                   query_operation),
      entry<OSSL_FUNC_provider_get_capabilities_fn>(OSSL_FUNC_PROVIDER_GET_CAPABILITIES,
                                                    get_capabilities),
      entry<OSSL_FUNC_provider_gettable_params_fn>(OSSL_FUNC_PROVIDER_GETTABLE_PARAMS,
                                                   gettable_provider_params),
      entry<OSSL_FUNC_provider_get_params_fn>(OSSL_FUNC_PROVIDER_GET_PARAMS, get_provider_params),
      entry<OSSL_FUNC_provider_get_reason_strings_fn>(OSSL_FUNC_PROVIDER_GET_REASON_STRINGS,
                                                      [](void*) { return Core::reasons(); }),
      {}};
  const Core core(handle, in);
  *out = functions;
  *context = core.guard([&] { return new Provider(core); });
  return *context != nullptr;
}

}  // namespace pqaccel::openssl
