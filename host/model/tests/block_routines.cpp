#include "host/model/tests/block_routines.hpp"

#include "host/model/simd/cdt.hpp"
#include "host/model/simd/hash_queue.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/packing.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

void hash_prefixes(size_t rate, uint8_t suffix, const uint8_t* in, const size_t* lengths,
                   size_t count, uint8_t* out, size_t out_bytes) {
  HashJob jobs[32];
  for (size_t i = 0; i < count; ++i) jobs[i] = {in, lengths[i], out + i * out_bytes};
  Sponges sponges;
  sponges.hash({rate, suffix}, jobs, count, out_bytes);
}

size_t copy_stream(Draw& draw, uint8_t* stream, size_t bytes) {
  const auto& job = *static_cast<const QueuedHash*>(draw.target);
  const size_t unused = smaller(job.step, bytes);
  const size_t taken = smaller(bytes - unused, job.out_bytes - draw.filled);
  std::memcpy(job.out + draw.filled, stream, taken);
  draw.filled += taken;
  return draw.filled == job.out_bytes ? Sampler::kEnough : unused;
}

// In each round every message in pieces grows, and in the first the others start too.
void queue_hashes(QueuedHash* jobs, size_t count) {
  HashQueue queue;
  PartialHash partials[64] = {};
  queue.reset();
  for (size_t round = 1, growing = count; growing != 0; ++round) {
    growing = 0;
    for (size_t i = 0; i < count; ++i) {
      QueuedHash& job = jobs[i];
      const Message message{{job.rate, job.suffix}, job.in, job.in_bytes};
      if (job.way == QueuedHash::Way::kPieces) {
        if (round > 1 && (round - 1) * job.step >= job.in_bytes) continue;
        queue.hash_so_far(message, smaller(round * job.step, job.in_bytes), partials[i], job.out,
                          job.out_bytes);
        ++growing;
      } else if (round == 1 && job.way == QueuedHash::Way::kWhole) {
        queue.hash(message, job.out, job.out_bytes);
      } else if (round == 1) {
        queue.sample(message, {copy_stream, 1 + i % Sampler::kMostBlocks}, &job);
      }
    }
  }
  queue.drain();
}

constexpr BlockRoutines kBlocks{kLanes32,    hash_prefixes,         pack_bits,
                                unpack_bits, forward_ntt,           scan_cdt,
                                inverse_ntt, unreduced_inverse_ntt, queue_hashes};

}  // namespace
}  // namespace PQACCEL_UNIT

const BlockRoutines BlockRoutines::PQACCEL_UNIT = PQACCEL_UNIT::kBlocks;

}  // namespace pqaccel::model
