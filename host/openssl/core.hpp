// The program's OpenSSL, through the functions that it hands to a provider.
#pragma once

#include <openssl/core_dispatch.h>

#include "host/openssl/algorithms.hpp"

namespace pqaccel::openssl {

class Core {
 public:
  Core(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* functions);

  // Runs `work`. If that throws, it queues the cause as an OpenSSL error and gives 0 or null.
  template <typename Work>
  auto guard(Work&& work) const noexcept -> decltype(work()) {
    try {
      return work();
    } catch (...) {
      report_exception();
      return {};
    }
  }
  static const OSSL_ITEM* reasons();

  // From the provider's section of openssl.cnf; null if it is not set.
  const char* setting(const char* name) const;

  // Teaches releases before 3.5 its object identifier.
  void introduce(const Algorithm& algorithm) const;

  // Appends `count` bytes, and says whether there were that many.
  bool read(OSSL_CORE_BIO* bio, size_t count, SecretBytes& bytes) const;
  void write(OSSL_CORE_BIO* bio, ByteView bytes) const;

  const void* some_function() const { return reinterpret_cast<const void*>(get_params_); }

 private:
  void report_exception() const noexcept;
  void raise(uint32_t reason, const char* format, ...) const;

  const OSSL_CORE_HANDLE* handle_;
  OSSL_FUNC_core_get_params_fn* get_params_ = nullptr;
  OSSL_FUNC_core_new_error_fn* new_error_ = nullptr;
  OSSL_FUNC_core_vset_error_fn* set_error_ = nullptr;
  OSSL_FUNC_core_obj_create_fn* create_object_ = nullptr;
  OSSL_FUNC_core_obj_add_sigid_fn* add_signature_ = nullptr;
  OSSL_FUNC_BIO_read_ex_fn* read_ = nullptr;
  OSSL_FUNC_BIO_write_ex_fn* write_ = nullptr;
};

}  // namespace pqaccel::openssl
