#include "host/openssl/provider.hpp"

extern "C" int OSSL_provider_init(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* in,
                                  const OSSL_DISPATCH** out, void** context) {
  return pqaccel::openssl::start_provider(handle, in, out, context);
}
