#include "host/model/simd/keccak.hpp"

#include "host/model/simd/groups.hpp"

namespace pqaccel::model::PQACCEL_UNIT {
namespace {

constexpr unsigned kRounds = 24;

struct Constants {
  uint64_t iota[kRounds];
  unsigned rho[25];
};

// FIPS 202, algorithms 2 and 5.
constexpr Constants derive_constants() {
  Constants constants{};
  unsigned lfsr = 1;
  for (unsigned t = 0, x = 1, y = 0; t < kRounds; ++t) {
    for (unsigned j = 0; j < 7; ++j) {
      constants.iota[t] |= uint64_t{lfsr & 1} << ((1u << j) - 1);
      lfsr = (lfsr << 1) ^ (lfsr >> 7) * 0x171;
    }
    constants.rho[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const unsigned next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return constants;
}

constexpr Constants kConstants = derive_constants();

template <typename Word>
PQACCEL_INLINE Word rotate(Word word, unsigned bits) {
  return bits == 0 ? word : word << bits | word >> (64 - bits);
}

#if PQACCEL_VECTOR_BYTES == 32
// AVX2 has no rotation, and fewer ports for shifts than for sums and shuffles.
PQACCEL_INLINE U64 rotate(U64 word, unsigned bits) {
  if (bits == 1) return (word + word) | word >> 63;
  if (bits == 0 || bits % 8 != 0) return rotate<U64>(word, bits);
  constexpr uint64_t kLower = 0x0706050403020100, kUpper = 0x0f0e0d0c0b0a0908;
  return U64(pick_bytes(U16(word), U16(rotate<U64>(U64{kLower, kUpper, kLower, kUpper}, bits))));
}
#endif

#if PQACCEL_VECTOR_BYTES == 64
// One state is fastest in the narrowest vectors: there are 32 of them, with three-input logic.
using LoneWord = uint64_t __attribute__((vector_size(16)));

using PQACCEL_UNIT::xor3, PQACCEL_UNIT::xor_and_not;
PQACCEL_INLINE LoneWord xor3(LoneWord a, LoneWord b, LoneWord c) {
  return LoneWord(_mm_ternarylogic_epi64(__m128i(a), __m128i(b), __m128i(c), 0x96));
}
PQACCEL_INLINE LoneWord xor_and_not(LoneWord a, LoneWord b, LoneWord c) {
  return LoneWord(_mm_ternarylogic_epi64(__m128i(a), __m128i(b), __m128i(c), 0xd2));
}
#else
using LoneWord = uint64_t;
#endif

template <typename Word>
PQACCEL_INLINE void find_parities(const Word* state, Word (&parity)[5]) {
  PQACCEL_UNROLL
  for (unsigned x = 0; x < 5; ++x) {
    parity[x] = xor3(xor3(state[x], state[x + 5], state[x + 10]), state[x + 15], state[x + 20]);
  }
}

// With `carries_parity`, the columns' parities come from the last round and go on to the next.
template <bool carries_parity, typename Word>
PQACCEL_INLINE void keccak_round(const Word* from, Word* to, Word (&parity)[5], uint64_t iota) {
  if constexpr (!carries_parity) find_parities(from, parity);
  Word theta[5];
  PQACCEL_UNROLL
  for (unsigned x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
  PQACCEL_UNROLL
  for (unsigned y = 0; y < 5; ++y) {
    Word row[5];
    PQACCEL_UNROLL
    for (unsigned x = 0; x < 5; ++x) {
      const unsigned column = (x + 3 * y) % 5, source = column + 5 * x;
      row[x] = rotate(from[source] ^ theta[column], kConstants.rho[source]);
    }
    PQACCEL_UNROLL
    for (unsigned x = 0; x < 5; ++x) {
      Word word = xor_and_not(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
      if (x + y == 0) word ^= iota;
      to[x + 5 * y] = word;
      if constexpr (carries_parity) parity[x] = y == 0 ? word : parity[x] ^ word;
    }
  }
}

// For 16 registers, which hold the parities, theta and one row. The barriers keep the compiler from
// trying to hold the state too.
template <typename Word>
PQACCEL_INLINE void keccak_rounds_in_memory(Word (&even)[25]) {
  Word odd[25], parity[5];
  find_parities(even, parity);
  for (unsigned round = 0; round < kRounds; round += 2) {
    keccak_round<true>(even, odd, parity, kConstants.iota[round]);
    asm volatile("" : : "r"(odd) : "memory");
    keccak_round<true>(odd, even, parity, kConstants.iota[round + 1]);
    asm volatile("" : : "r"(even) : "memory");
  }
}

template <typename Word>
PQACCEL_INLINE void keccak_rounds(Word (&state)[25]) {
  Word even[25], odd[25], parity[5];
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) even[i] = state[i];
  for (unsigned round = 0; round < kRounds; round += 2) {
    keccak_round<false>(even, odd, parity, kConstants.iota[round]);
    keccak_round<false>(odd, even, parity, kConstants.iota[round + 1]);
  }
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) state[i] = even[i];
}

// The state's words lie `step` bytes apart.
[[gnu::noinline]] void permute_lone(uint8_t* words, size_t step) {
  LoneWord state[25];
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) state[i] = LoneWord{load<uint64_t>(words + i * step)};
  keccak_rounds(state);
  asm("" : "+r"(words), "+r"(step));  // or the 25 addresses are kept through the rounds
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) std::memcpy(words + i * step, &state[i], 8);
}

}  // namespace

void permute(uint64_t (&state)[25]) { permute_lone(reinterpret_cast<uint8_t*>(state), 8); }

void permute_lane(U64 (&state)[25], size_t lane) {
  permute_lone(reinterpret_cast<uint8_t*>(state) + 8 * lane, kVectorBytes);
}

[[gnu::noinline]] void permute(U64 (&state)[25]) {
  if constexpr (kVectorBytes == 32) {
    keccak_rounds_in_memory(state);
  } else {
    keccak_rounds(state);
  }
}

void absorb_blocks(uint64_t (&state)[25], size_t rate, const uint8_t* in, size_t blocks) {
  for (; blocks > 0; --blocks, in += rate) {
    for (size_t word = 0; word < rate / 8; ++word) state[word] ^= load<uint64_t>(in + 8 * word);
    permute(state);
  }
}

void finish(uint64_t (&state)[25], SpongeKind kind, const uint8_t* in, size_t in_bytes,
            uint8_t* out, size_t out_bytes) {
  const size_t tail = in_bytes % kind.rate;
  absorb_blocks(state, kind.rate, in, in_bytes / kind.rate);
  auto* bytes = reinterpret_cast<uint8_t*>(state);
  in += in_bytes - tail;
  for (size_t i = 0; i < tail / 8; ++i) state[i] ^= load<uint64_t>(in + 8 * i);
  for (size_t i = tail / 8 * 8; i < tail; ++i) bytes[i] ^= in[i];
  bytes[tail] ^= kind.suffix;
  bytes[kind.rate - 1] ^= 0x80;
  for (size_t done = 0; done < out_bytes; done += kind.rate) {
    permute(state);
    std::memcpy(out + done, state, smaller(kind.rate, out_bytes - done));
  }
}

void Sponges::hash(SpongeKind kind, const HashJob* jobs, size_t count, size_t out_bytes) {
  for (size_t first = 0; first < count; first += kLanes64) {
    const size_t lanes = smaller(kLanes64, count - first);
    if (lanes == 1) {
      std::memset(lone_state_, 0, sizeof lone_state_);
      finish(lone_state_, kind, jobs[first].in, jobs[first].in_bytes, jobs[first].out, out_bytes);
    } else {
      absorb(kind, jobs + first, lanes);
      squeeze(kind.rate, jobs + first, lanes, out_bytes);
    }
  }
}

void Sponges::add_blocks(const uint8_t* const* blocks, size_t words) {
  size_t word = 0;
  for (; word + kLanes64 <= words; word += kLanes64) add_tile(state_, blocks, word);
  for (; word < words; ++word) {
    U64 column{};
    PQACCEL_UNROLL
    for (size_t lane = 0; lane < kLanes64; ++lane) {
      column[lane] = load<uint64_t>(blocks[lane] + 8 * word);
    }
    state_[word] ^= column;
  }
}

// The messages end together: a shorter one starts later, its lane held at zero until then.
void Sponges::absorb(SpongeKind kind, const HashJob* jobs, size_t count) {
  size_t whole_blocks[kLanes64] = {}, most = 0, longest_tail = 0;
  const uint8_t* blocks[kLanes64];
  std::memset(last_blocks_, 0, sizeof last_blocks_);
  for (size_t lane = 0; lane < count; ++lane) {
    const HashJob& job = jobs[lane];
    const size_t whole = job.in_bytes / kind.rate, tail = job.in_bytes % kind.rate;
    if (tail != 0) std::memcpy(last_blocks_[lane], job.in + whole * kind.rate, tail);
    last_blocks_[lane][tail] = kind.suffix;
    whole_blocks[lane] = whole;
    if (whole > most) most = whole;
    if (tail > longest_tail) longest_tail = tail;
  }
  PQACCEL_UNROLL
  for (U64& word : state_) word = U64{};
  for (size_t left = most; left > 0; --left) {
    U64 started = ~U64{};
    bool waiting = false;
    for (size_t lane = 0; lane < kLanes64; ++lane) {
      if (whole_blocks[lane] >= left) {
        blocks[lane] = jobs[lane].in + (whole_blocks[lane] - left) * kind.rate;
      } else {
        blocks[lane] = last_blocks_[lane];
        started[lane] = 0;
        waiting = true;
      }
    }
    add_blocks(blocks, kind.rate / 8);
    permute(state_);
    if (waiting) {
      for (U64& word : state_) word &= started;
    }
  }
  for (size_t lane = 0; lane < kLanes64; ++lane) blocks[lane] = last_blocks_[lane];
  add_blocks(blocks, (longest_tail / kVectorBytes + 1) * kLanes64);
  state_[kind.rate / 8 - 1] ^= uint64_t{1} << 63;
}

void Sponges::squeeze(size_t rate, const HashJob* jobs, size_t count, size_t bytes) {
  uint8_t* out[kLanes64];
  for (size_t lane = 0; lane < count; ++lane) out[lane] = jobs[lane].out;
  for (size_t done = 0; done < bytes; done += rate) {
    permute(state_);
    const size_t end = done + smaller(rate, bytes - done);
    const U64* words = state_;
    size_t at = done;
    for (; at + kVectorBytes <= end; at += kVectorBytes, words += kLanes64) {
      U64 tile[kLanes64];
      PQACCEL_UNROLL
      for (size_t i = 0; i < kLanes64; ++i) tile[i] = words[i];
      transpose(tile);
      PQACCEL_UNROLL
      for (size_t lane = 0; lane < kLanes64; ++lane) {
        if (lane < count) store(out[lane] + at, tile[lane]);
      }
    }
    for (; at + 8 <= end; at += 8, ++words) {
      for (size_t lane = 0; lane < count; ++lane) store<uint64_t>(out[lane] + at, (*words)[lane]);
    }
    for (size_t lane = 0; at < end && lane < count; ++lane) {
      const uint64_t word = (*words)[lane];
      std::memcpy(out[lane] + at, &word, end - at);
    }
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT
