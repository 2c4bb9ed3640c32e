#include "host/model/simd/keccak.hpp"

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

template <typename Word>
PQACCEL_INLINE void keccak_round(const Word* from, Word* to, uint64_t iota) {
  Word parity[5], theta[5];
  PQACCEL_UNROLL
  for (unsigned x = 0; x < 5; ++x) {
    parity[x] = xor3(xor3(from[x], from[x + 5], from[x + 10]), from[x + 15], from[x + 20]);
  }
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
      to[x + 5 * y] = xor_and_not(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
    }
  }
  to[0] ^= iota;
}

template <typename Word>
PQACCEL_INLINE void keccak_rounds(Word (&state)[25]) {
  Word even[25], odd[25];
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) even[i] = state[i];
  for (unsigned round = 0; round < kRounds; round += 2) {
    keccak_round(even, odd, kConstants.iota[round]);
    keccak_round(odd, even, kConstants.iota[round + 1]);
  }
  PQACCEL_UNROLL
  for (unsigned i = 0; i < 25; ++i) state[i] = even[i];
}

}  // namespace

[[gnu::noinline]] void permute(uint64_t (&state)[25]) { keccak_rounds(state); }
[[gnu::noinline]] void permute(U64 (&state)[25]) { keccak_rounds(state); }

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
  for (size_t i = 0; i < tail; ++i) bytes[i] ^= in[in_bytes - tail + i];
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
  for (; word + kLanes64 <= words; word += kLanes64) {
    U64 tile[kLanes64];
    PQACCEL_UNROLL
    for (size_t lane = 0; lane < kLanes64; ++lane) tile[lane] = load<U64>(blocks[lane] + 8 * word);
    transpose(tile);
    PQACCEL_UNROLL
    for (size_t i = 0; i < kLanes64; ++i) state_[word + i] ^= tile[i];
  }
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
