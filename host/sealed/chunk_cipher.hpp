#pragma once

#include <memory>

#include "host/base/bytes.hpp"

struct evp_cipher_ctx_st;

namespace pqaccel {

// AES-256-GCM on one chunk of a file at a time, in place. The nonce is the chunk's number and
// whether it is the last, so that chunks cannot be reordered, dropped or added.
class ChunkCipher {
 public:
  static constexpr size_t kKeyBytes = 32, kTagBytes = 16;
  enum class Direction { kSeal, kOpen };

  ChunkCipher(ByteView key, Direction direction);

  // Both take `size` bytes of text, with the tag or room for it after them.
  void seal(uint64_t number, bool last, uint8_t* text, size_t size);
  [[nodiscard]] bool open(uint64_t number, bool last, uint8_t* text, size_t size);

 private:
  void transform(uint64_t number, bool last, uint8_t* text, size_t size);

  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

}  // namespace pqaccel
