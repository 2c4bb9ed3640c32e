// The OpenSSL provider; docs/openssl.md describes it.
#pragma once

#include "host/openssl/core.hpp"
#include "host/openssl/gatherer.hpp"

namespace pqaccel::openssl {

// One for each library context that loads the module.
struct Provider {
  explicit Provider(const Core& core);

  const Core core;
  Gatherer gatherer;
  std::vector<OSSL_ALGORITHM> key_managers, kems, signatures, encoders, decoders;
};

OSSL_provider_init_fn start_provider;

// Each operation's functions. `algorithm` is an index into algorithms().
const OSSL_DISPATCH* key_manager_functions(size_t algorithm);
const OSSL_DISPATCH* kem_functions();
const OSSL_DISPATCH* signature_functions();
void add_encoders(size_t algorithm, std::vector<OSSL_ALGORITHM>& list);
void add_decoders(size_t algorithm, std::vector<OSSL_ALGORITHM>& list);

// `Type` is OpenSSL's type for the function, so a wrong signature does not compile.
template <typename Type>
OSSL_DISPATCH entry(int id, Type* function) {
  return {id, reinterpret_cast<void (*)()>(function)};
}

// OpenSSL's contexts are structs that start from their provider, and copy as values.
template <typename Context>
Context& as(const void* context) {
  return *static_cast<Context*>(const_cast<void*>(context));
}

// Gives `work` the context, and lets no exception out.
template <typename Context, typename Work>
auto with(const void* context, Work&& work) noexcept {
  Context& self = as<Context>(context);
  return self.provider->core.guard([&] { return work(self); });
}

template <typename Context, auto... kArguments>
void* new_context(void* provider) {
  auto* owner = static_cast<Provider*>(provider);
  return owner->core.guard([&] { return new Context{owner, kArguments...}; });
}

template <typename Context>
void* copy_context(void* context) {
  return with<Context>(context, [](const Context& self) { return new Context(self); });
}

template <typename Context>
void free_context(void* context) {
  delete static_cast<Context*>(context);
}

// `Table<i>::functions()` for an index that is known only at run time. OpenSSL tells a constructor
// nothing of its algorithm, so each algorithm needs a function of its own.
template <template <size_t> typename Table, size_t kIndex = 0>
const OSSL_DISPATCH* functions_at(size_t index) {
  if constexpr (kIndex + 1 < kAlgorithmCount) {
    if (index != kIndex) return functions_at<Table, kIndex + 1>(index);
  }
  return Table<kIndex>::functions();
}

}  // namespace pqaccel::openssl
