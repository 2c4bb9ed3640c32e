// The libcrypto that the module links. It is not the program's if that runs on another major
// release, so none of its objects or errors may pass to the program.
#pragma once

#include <openssl/types.h>

#include <memory>

#include "pqaccel/error.hpp"

namespace pqaccel::openssl {

// It holds OpenSSL's default provider alone, so a call into it never comes back to us.
OSSL_LIB_CTX* own_context();

inline void require_openssl(bool succeeded, const char* work) {
  if (!succeeded) throw Error(std::string("OpenSSL could not ") + work);
}

template <typename Type>
std::unique_ptr<Type, void (*)(Type*)> owned(Type* object, void (*free)(Type*)) {
  return {object, free};
}

}  // namespace pqaccel::openssl
