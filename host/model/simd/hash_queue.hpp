// Hashes of any kind and length that share one vector permutation. Each takes a Keccak lane when
// one is free and leaves it when it is done, so a lone item's long hash runs beside its short ones.
// The schedule depends only on lengths and on what samplers return.
#pragma once

#include "host/model/simd/keccak.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// `bytes` at `in`, which stay there until the hash is done if they fill a block. A seed of whole
// words may be followed by a number of one or two bytes.
struct Message {
  SpongeKind kind;
  const uint8_t* in;
  size_t bytes;
  size_t number = 0, number_bytes = 0;
};

// What a rejection sampler keeps from call to call. `filled` starts at zero.
struct Draw {
  void* target;
  size_t parameter, filled;
};

// `take` gets the stream's first blocks together, and may change them and read a vector past them.
// It returns kEnough, or how many bytes, at most kMaxRate, it has left unused at their end. It then
// gets those again, with one more block.
struct Sampler {
  static constexpr size_t kEnough = SIZE_MAX, kMostBlocks = 5;

  size_t (*take)(Draw& draw, uint8_t* stream, size_t bytes);
  size_t first_blocks;
};

// The hash of a message that is still being written. Set `absorbed` to zero first.
struct PartialHash {
  uint64_t state[25];
  size_t absorbed;
};

// It holds what it hashed, so keep it in a Scratch.
class HashQueue {
 public:
  void reset();

  // These run earlier hashes until a lane is free, and return once the new one has it.
  void hash(const Message& message, uint8_t* out, size_t out_bytes);
  void sample(const Message& message, Sampler sampler, void* target, size_t parameter = 0);

  // Goes on through the message's first `ready` bytes. The call that has them all is the last.
  void hash_so_far(const Message& message, size_t ready, PartialHash& partial, uint8_t* out,
                   size_t out_bytes);

  // Whether an unfinished hash has its output or its target within these bytes.
  bool writes(const void* first, size_t bytes) const;

  void wait_for(const void* first, size_t bytes = 1) {
    while (writes(first, bytes)) step();
  }

  void drain() {
    while (busy_ != 0) step();
  }

 private:
  struct Lane {
    const uint8_t *in, *end;  // what is left to absorb
    size_t rate;
    uint64_t ending;       // the number and the suffix
    PartialHash* partial;  // if more is to come after `end`
    uint8_t* out;
    size_t out_left;
    decltype(Sampler::take) take;
    Draw draw;
  };

  size_t take_lane(const Message& message, uint8_t* out, size_t out_bytes);
  uint8_t* word(size_t lane, size_t index);
  void add_word(size_t lane, size_t index, uint64_t value);
  void end_if_absorbed(size_t lane);
  void absorb(uint32_t lanes);
  bool deliver(size_t lane);
  void squeeze();
  void step();

  U64 state_[25];  // zero in idle lanes
  // For a sampler's input, and for output that is too short to be written in place.
  alignas(64) uint8_t streams_[kLanes64][(Sampler::kMostBlocks * kMaxRate + 127) / 64 * 64];
  Lane lanes_[kLanes64];
  uint32_t busy_, squeezing_;  // a bit for each lane
};

}  // namespace pqaccel::model::PQACCEL_UNIT
