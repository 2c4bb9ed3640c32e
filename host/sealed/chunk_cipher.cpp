#include "host/sealed/chunk_cipher.hpp"

#include <openssl/evp.h>

#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

void require_openssl(int result) {
  if (result != 1) throw DeviceError("OpenSSL's AES-256-GCM failed; check OpenSSL's configuration");
}

}  // namespace

ChunkCipher::ChunkCipher(ByteView key, Direction direction)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  if (!context_) throw std::bad_alloc();
  require_openssl(EVP_CipherInit_ex(context_.get(), EVP_aes_256_gcm(), nullptr, key.data(), nullptr,
                                    direction == Direction::kSeal ? 1 : 0));
}

void ChunkCipher::transform(uint64_t number, bool last, uint8_t* text, size_t size) {
  uint8_t nonce[12] = {};
  std::memcpy(nonce, &number, sizeof number);
  nonce[sizeof number] = last ? 1 : 0;
  int written = 0;
  require_openssl(EVP_CipherInit_ex(context_.get(), nullptr, nullptr, nullptr, nonce, -1));
  require_openssl(EVP_CipherUpdate(context_.get(), text, &written, text, static_cast<int>(size)));
}

void ChunkCipher::seal(uint64_t number, bool last, uint8_t* text, size_t size) {
  transform(number, last, text, size);
  int written = 0;
  require_openssl(EVP_CipherFinal_ex(context_.get(), text + size, &written));
  require_openssl(
      EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, kTagBytes, text + size));
}

bool ChunkCipher::open(uint64_t number, bool last, uint8_t* text, size_t size) {
  transform(number, last, text, size);
  require_openssl(
      EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, kTagBytes, text + size));
  int written = 0;
  return EVP_CipherFinal_ex(context_.get(), text + size, &written) == 1;
}

}  // namespace pqaccel
