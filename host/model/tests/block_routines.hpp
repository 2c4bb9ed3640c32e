// Lets tests reach each unit's building blocks with arguments that no scheme passes yet.
#pragma once

#include "host/model/ntt_plan.hpp"

namespace pqaccel::model {

struct QueuedHash {
  // A sampler copies its stream, but leaves up to `step` bytes unused each time. A message in
  // pieces grows by `step` bytes.
  enum class Way { kWhole, kSampler, kPieces };

  Way way;
  size_t step, rate;
  uint8_t suffix;
  const uint8_t* in;
  size_t in_bytes;
  uint8_t* out;
  size_t out_bytes;
};

struct BlockRoutines {
  size_t lanes32;
  // Message i is the first lengths[i] bytes of `in`. At most 32 messages.
  void (*hash)(size_t rate, uint8_t suffix, const uint8_t* in, const size_t* lengths, size_t count,
               uint8_t* out, size_t out_bytes);
  void (*pack_bits)(const uint32_t* fields, size_t count, unsigned bits, uint8_t* out);
  void (*unpack_bits)(const uint8_t* in, size_t count, unsigned bits, uint32_t* fields);
  void (*forward_ntt)(const NttPlan& plan, const uint32_t* in, uint32_t* out);
  void (*scan_cdt)(const uint64_t* table, size_t entries, const uint8_t* words, size_t count,
                   int16_t* magnitudes);

  void (*inverse_ntt)(const NttPlan& plan, uint32_t* poly);
  void (*unreduced_inverse_ntt)(const NttPlan& plan, uint32_t* poly);
  // At most 64 jobs, all through one HashQueue.
  void (*queue_hashes)(QueuedHash* jobs, size_t count);

  static const BlockRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
