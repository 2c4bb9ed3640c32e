#pragma once

#include <cstddef>

#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel::model {

struct KeystreamRoutines {
  void (*keystream)(const layout::KeystreamShared& shared, const layout::KeystreamInput* in,
                    uint64_t* out, size_t count);
  static const KeystreamRoutines portable, avx2, avx512;
};

// Whether the processor has AES on whole vectors.
bool has_vector_aes();

// AES-256-CTR by OpenSSL, which uses AES-NI or else constant-time permutations.
void library_aes_ctr(const uint8_t* key, const void* iv, void* out, size_t bytes);

}  // namespace pqaccel::model
