#include "host/openssl/core.hpp"

#include <openssl/params.h>

#include <cstdarg>
#include <mutex>

#include "host/base/fork.hpp"
#include "host/openssl/own_crypto.hpp"

namespace pqaccel::openssl {
namespace {

enum Reason : uint32_t { kBadInput = 1, kFailure };

}  // namespace

Core::Core(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* functions) : handle_(handle) {
  for (const OSSL_DISPATCH* entry = functions; entry->function_id != 0; ++entry) {
    const auto take = [&](int id, auto& function) {
      if (entry->function_id != id) return;
      function = reinterpret_cast<std::decay_t<decltype(function)>>(entry->function);
    };
    take(OSSL_FUNC_CORE_GET_PARAMS, get_params_);
    take(OSSL_FUNC_CORE_NEW_ERROR, new_error_);
    take(OSSL_FUNC_CORE_VSET_ERROR, set_error_);
    take(OSSL_FUNC_CORE_OBJ_CREATE, create_object_);
    take(OSSL_FUNC_CORE_OBJ_ADD_SIGID, add_signature_);
    take(OSSL_FUNC_BIO_READ_EX, read_);
    take(OSSL_FUNC_BIO_WRITE_EX, write_);
  }
}

const OSSL_ITEM* Core::reasons() {
  static const OSSL_ITEM all[] = {{kBadInput, const_cast<char*>("pqaccel refused its input")},
                                  {kFailure, const_cast<char*>("pqaccel failed")},
                                  {0, nullptr}};
  return all;
}

void Core::report_exception() const noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    raise(kBadInput, "%s", error.what());
  } catch (const std::exception& error) {
    raise(kFailure, "%s", error.what());
  } catch (...) {
    raise(kFailure, "%s", "an unknown exception");
  }
}

void Core::raise(uint32_t reason, const char* format, ...) const {
  va_list arguments;
  va_start(arguments, format);
  new_error_(handle_);
  set_error_(handle_, reason, format, arguments);
  va_end(arguments);
}

const char* Core::setting(const char* name) const {
  char* value = nullptr;
  OSSL_PARAM params[] = {OSSL_PARAM_construct_utf8_ptr(name, &value, 0), OSSL_PARAM_END};
  require_openssl(get_params_(handle_, params), "read the provider's settings");
  return value;
}

// Both calls succeed if it is known already, but two library contexts must not race to add it.
void Core::introduce(const Algorithm& algorithm) const {
  // The first look-up may make OpenSSL read its configuration, and so load us again. That must not
  // happen under the lock, so this one asks for an object that every release has.
  create_object_(handle_, "2.16.840.1.101.3.4.2.1", "SHA256", "sha256");
  static std::mutex mutex;
  const ForkShield shield;
  const std::lock_guard lock(mutex);
  const char* oid = algorithm.oid.c_str();
  require_openssl(
      create_object_(handle_, oid, algorithm.short_name.c_str(), algorithm.name.c_str()) &&
          (!algorithm.signs() || add_signature_(handle_, oid, nullptr, oid)),
      "register an object identifier");
}

bool Core::read(OSSL_CORE_BIO* bio, size_t count, SecretBytes& bytes) const {
  size_t at = bytes.size();
  bytes.resize(at + count);
  for (size_t got = 0; at < bytes.size(); at += got) {
    if (read_(bio, &bytes[at], bytes.size() - at, &got) != 1 || got == 0) return false;
  }
  return true;
}

void Core::write(OSSL_CORE_BIO* bio, ByteView bytes) const {
  for (size_t at = 0, put = 0; at < bytes.size(); at += put) {
    require_openssl(write_(bio, bytes.data() + at, bytes.size() - at, &put) == 1 && put != 0,
                    "write the key");
  }
}

}  // namespace pqaccel::openssl
