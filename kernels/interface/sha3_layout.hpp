// Records of the `sha3` kernel: SHA-3 and SHAKE over one chunk of a message, with the sponge's
// state passed in and out, so that a message may have any length.
#pragma once

#include <cstdint>

namespace pqaccel {
namespace layout {

constexpr uint32_t kMoreFollows = 0;
constexpr uint32_t kSha3Suffix = 0x06;
constexpr uint32_t kShakeSuffix = 0x1f;

// Both sizes are positive multiples of 64.
struct Sha3Shared {
  uint32_t chunk_bytes;
  uint32_t output_bytes;
  uint8_t padding[56];
};

struct SpongeState {
  uint64_t lanes[25];  // all zero before the first chunk
  uint8_t padding[56];
};

// Followed by chunk_bytes bytes, of which the first `length` count and the rest are zero.
struct Sha3Input {
  uint32_t rate_bytes;  // a multiple of 8, from 72 to 168
  uint32_t length;      // a multiple of the rate when more follows
  uint32_t suffix;
  uint8_t padding[52];
  SpongeState state;
};

// Followed by output_bytes bytes. When more follows those are zero; otherwise the state is.
struct Sha3Output {
  SpongeState state;
};

}  // namespace layout
}  // namespace pqaccel
