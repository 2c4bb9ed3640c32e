#include "host/model/samplers/keystream.hpp"

#include <openssl/evp.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "host/model/samplers/keystream_routines.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model {

RecordFunction keystream(const layout::KeystreamShared& shared) {
  return record_function(&KeystreamRoutines::keystream,
                         std::make_shared<layout::KeystreamShared>(shared));
}

bool has_vector_aes() {
#if defined(__x86_64__)
  static const bool present = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_VAES) != 0 &&
           __builtin_cpu_supports("aes");
  }();
  return present;
#else
  return false;
#endif
}

void library_aes_ctr(const uint8_t* key, const void* iv, void* out, size_t bytes) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                               EVP_CIPHER_CTX_free);
  auto* stream = static_cast<uint8_t*>(std::memset(out, 0, bytes));
  int written = 0;
  if (!cipher ||
      EVP_EncryptInit_ex(cipher.get(), EVP_aes_256_ctr(), nullptr, key,
                         static_cast<const uint8_t*>(iv)) != 1 ||
      EVP_EncryptUpdate(cipher.get(), stream, &written, stream, static_cast<int>(bytes)) != 1) {
    throw DeviceError("OpenSSL does not offer AES-256-CTR; use another generator");
  }
}

}  // namespace pqaccel::model
