// Keccak-f[1600] and its sponge (FIPS 202), for one message or for one message per 64-bit lane.
// A rate is in bytes, and a multiple of 8 up to kMaxRate.
#pragma once

#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

constexpr size_t kMaxRate = 168;

struct SpongeKind {
  size_t rate;
  uint8_t suffix;
};

constexpr SpongeKind kShake128{168, 0x1f};
constexpr SpongeKind kShake256{136, 0x1f};
constexpr SpongeKind kSha3_256{136, 0x06};
constexpr SpongeKind kSha3_512{72, 0x06};

void permute(uint64_t (&state)[25]);
void permute(U64 (&state)[25]);

// Leaves the other lanes as they are, and costs what one message does.
void permute_lane(U64 (&state)[25], size_t lane);

// Adds kLanes64 words of each lane's block to the state, from word `first` on.
PQACCEL_INLINE void add_tile(U64 (&state)[25], const uint8_t* const* blocks, size_t first) {
  U64 tile[kLanes64];
  PQACCEL_UNROLL
  for (size_t lane = 0; lane < kLanes64; ++lane) tile[lane] = load<U64>(blocks[lane] + 8 * first);
  transpose(tile);
  PQACCEL_UNROLL
  for (size_t i = 0; i < kLanes64; ++i) state[first + i] ^= tile[i];
}

// One message: absorbs whole blocks, permuting after each.
void absorb_blocks(uint64_t (&state)[25], size_t rate, const uint8_t* in, size_t blocks);

// One message: absorbs the rest of it, of any length, pads, and squeezes.
void finish(uint64_t (&state)[25], SpongeKind kind, const uint8_t* in, size_t in_bytes,
            uint8_t* out, size_t out_bytes);

struct HashJob {
  const uint8_t* in;
  size_t in_bytes;
  uint8_t* out;
};

// Up to kLanes64 sponges in step. It holds what it hashed, so keep it in a Scratch.
class Sponges {
 public:
  // Hashes any number of messages, whose lengths may differ.
  void hash(SpongeKind kind, const HashJob* jobs, size_t count, size_t out_bytes);

  // Starts from 1 to kLanes64 new sponges and absorbs their whole messages.
  void absorb(SpongeKind kind, const HashJob* jobs, size_t count);

  // Writes the next `bytes` of each stream to its job's `out`. Each call starts on a new block.
  void squeeze(size_t rate, const HashJob* jobs, size_t count, size_t bytes);

  // The next block of every stream, left in lanes: element i is word i of each.
  const U64* next_block() {
    permute(state_);
    return state_;
  }

 private:
  void add_blocks(const uint8_t* const* blocks, size_t words);

  U64 state_[25];
  uint8_t last_blocks_[kLanes64][192];
  uint64_t lone_state_[25];
};

}  // namespace pqaccel::model::PQACCEL_UNIT
