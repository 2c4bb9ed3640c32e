// AES-256-CTR with VAES, which no unit requires, so it is asked for at run time.
#include "host/model/samplers/keystream_routines.hpp"
#include "host/model/samplers/simd/keystreams.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

#if PQACCEL_VECTOR_BYTES > 16
#define PQACCEL_VAES [[gnu::target("aes,vaes")]]

namespace {

constexpr size_t kAesRounds = 14;
constexpr size_t kBlocksPerVector = kVectorBytes / 16;

// repeated(block) fills a vector with copies of a block.
#if PQACCEL_VECTOR_BYTES == 64
using Blocks = __m512i;
#define PQACCEL_ON_BLOCKS(operation) _mm512_##operation
PQACCEL_INLINE Blocks repeated(__m128i block) {
  return _mm512_maskz_broadcast_i32x4(0xffff, block);
}
#else
using Blocks = __m256i;
#define PQACCEL_ON_BLOCKS(operation) _mm256_##operation
PQACCEL_INLINE Blocks repeated(__m128i block) { return _mm256_broadcastsi128_si256(block); }
#endif

using RoundKeys = Blocks[kAesRounds + 1];

// With four equal columns ShiftRows does nothing, so the last round's instruction is SubWord.
PQACCEL_VAES void expand_key(const uint8_t* key, RoundKeys& keys) {
  __m128i older = load<__m128i>(key), newer = load<__m128i>(key + 16);
  keys[0] = repeated(older);
  keys[1] = repeated(newer);
  PQACCEL_UNROLL
  for (size_t round = 2; round <= kAesRounds; ++round) {
    const bool rotates = round % 2 == 0;
    const __m128i column =
        _mm_shuffle_epi8(newer, _mm_set1_epi32(rotates ? 0x0c0f0e0d : 0x0f0e0d0c));
    __m128i next = older ^ _mm_slli_si128(older, 4);
    next ^= _mm_slli_si128(next, 8);
    next ^= _mm_aesenclast_si128(column, _mm_set1_epi32(rotates ? 1 << (round / 2 - 1) : 0));
    older = newer;
    newer = next;
    keys[round] = repeated(next);
  }
}

// In its low 32 bits.
bool counter_wraps(const KeystreamJob& job, size_t length) {
  return length / 2 > ~__builtin_bswap32(static_cast<uint32_t>(job.iv[1] >> 32));
}

// The counter must not wrap.
PQACCEL_VAES void vector_aes_ctr(const RoundKeys& keys, const KeystreamJob& job, size_t length) {
  constexpr size_t kInFlight = 10;  // hides the latency, and divides a table sampler's plane
  const Blocks swap_counter =
      repeated(_mm_set_epi32(0x0c0d0e0f, 0x0b0a0908, 0x07060504, 0x03020100));
  U32 counters =
      U32(PQACCEL_ON_BLOCKS(shuffle_epi8)(repeated(load<__m128i>(job.iv)), swap_counter));
  U32 stride{};
  for (size_t block = 0; block < kBlocksPerVector; ++block) {
    counters[4 * block + 3] += block;
    stride[4 * block + 3] = kBlocksPerVector;
  }
  uint64_t tail[kInFlight * kLanes64];
  for (size_t done = 0; done < length; done += kInFlight * kLanes64) {
    Blocks blocks[kInFlight];
    PQACCEL_UNROLL
    for (Blocks& block : blocks) {
      block = PQACCEL_ON_BLOCKS(shuffle_epi8)(Blocks(counters), swap_counter) ^ keys[0];
      counters += stride;
    }
    PQACCEL_UNROLL
    for (size_t round = 1; round < kAesRounds; ++round) {
      PQACCEL_UNROLL
      for (Blocks& block : blocks) block = PQACCEL_ON_BLOCKS(aesenc_epi128)(block, keys[round]);
    }
    const bool whole = done + kInFlight * kLanes64 <= length;
    uint64_t* out = whole ? job.out + done : tail;
    PQACCEL_UNROLL
    for (size_t i = 0; i < kInFlight; ++i) {
      store(out + i * kLanes64, PQACCEL_ON_BLOCKS(aesenclast_epi128)(blocks[i], keys[kAesRounds]));
    }
    if (!whole) std::memcpy(job.out + done, tail, 8 * (length - done));
  }
}

}  // namespace
#endif

void aes_ctr(const uint8_t* key, const KeystreamJob* jobs, size_t count, size_t length) {
  const KeystreamJob* job = jobs;
#if PQACCEL_VECTOR_BYTES > 16
  if (has_vector_aes()) {
    RoundKeys keys;
    expand_key(key, keys);
    for (; job != jobs + count && !counter_wraps(*job, length); ++job) {
      vector_aes_ctr(keys, *job, length);
    }
  }
#endif
  for (; job != jobs + count; ++job) library_aes_ctr(key, job->iv, job->out, 8 * length);
}

}  // namespace pqaccel::model::PQACCEL_UNIT
