// What simd/sha3.cpp gives sha3.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pqaccel::model {

struct Sha3Routines {
  void (*absorb_blocks)(uint64_t (&state)[25], size_t rate, const uint8_t* in, size_t blocks);
  void (*finish)(uint64_t (&state)[25], size_t rate, uint8_t suffix, const uint8_t* in,
                 size_t in_bytes, uint8_t* out, size_t out_bytes);
  void (*shake256_each)(const uint8_t* in, size_t in_bytes, uint8_t* out, size_t out_bytes,
                        size_t count);

  static const Sha3Routines portable, avx2, avx512;
};

}  // namespace pqaccel::model
