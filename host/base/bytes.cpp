#include "host/base/bytes.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "pqaccel/error.hpp"

namespace pqaccel {

void wipe(void* data, size_t bytes) {
  if (bytes != 0) OPENSSL_cleanse(data, bytes);
}

bool equal(ByteView a, ByteView b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

// OpenSSL reseeds from the OS in a forked child.
void fill_from_os(uint8_t* data, size_t bytes) {
  if (RAND_priv_bytes(data, static_cast<int>(bytes)) != 1) {
    throw DeviceError("the operating system gave no randomness; check OpenSSL's configuration");
  }
}

}  // namespace pqaccel
