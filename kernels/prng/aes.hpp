// AES-256 encryption (FIPS 197), with every round unrolled so that it pipelines.
#pragma once

#include "kernels/prng/generator_key.hpp"

namespace pqaccel {
namespace kernel {

// Doubles each of four bytes in GF(2^8).
constexpr uint32_t double_bytes(uint32_t bytes) {
  const uint32_t carries = bytes >> 7 & 0x01010101;
  return (bytes & 0x7f7f7f7f) << 1 ^ carries ^ carries << 1 ^ carries << 3 ^ carries << 4;
}

struct AesSbox {
  uint8_t bytes[256];
};

// The inverse of 3^i is 3^(255 - i). The affine map follows.
constexpr AesSbox make_aes_sbox() {
  uint32_t powers[256] = {1};
  for (unsigned i = 1; i < 256; ++i) powers[i] = powers[i - 1] ^ double_bytes(powers[i - 1]);
  AesSbox sbox{{0x63}};
  for (unsigned i = 0; i < 255; ++i) {
    const uint32_t x = powers[255 - i];
    const uint32_t spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4;
    sbox.bytes[powers[i]] = static_cast<uint8_t>(spread ^ spread >> 8 ^ 0x63);
  }
  return sbox;
}

constexpr AesSbox kAesSbox = make_aes_sbox();

// A column is 32 bits, with row 0 lowest.
class Aes256 {
 public:
  PQ_INLINE void expand(const GeneratorKey& key) {
    Registers<uint32_t, 8> window;
    PQ_UNROLLED for (unsigned i = 0; i < 8; ++i) {
      PQ_HLS(UNROLL);
      window[i] = static_cast<uint32_t>(key[i / 2] >> 32 * (i % 2));
    }
    PQ_LOOP(expand_aes_key)
    for (unsigned round = 0; round != kRounds + 1; ++round) {
      PQ_PIPELINE_OF(2, 3);  // each step waits for the S-boxes of the last
      const uint32_t last = substitute(window[7], window[7], window[7], window[7]);
      uint32_t column = round % 2 == 0 ? rotate(last, 1) ^ 1U << round / 2 : last;
      PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
        round_keys_[i].set(round, window[i]);
        column ^= window[i];
        window[i] = window[i + 4];
        window[i + 4] = column;
      }
    }
  }

  PQ_INLINE Words<2> encrypt(Beat low, Beat high) const {
    Registers<uint32_t, 4> state;
    PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
      state[i] = static_cast<uint32_t>((i < 2 ? low : high) >> 32 * (i % 2)) ^ round_keys_[i][0];
    }
    PQ_UNROLLED for (unsigned round = 1; round <= kRounds; ++round) {
      Registers<uint32_t, 4> shifted;
      PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
        shifted[i] =
            substitute(state[i], state[(i + 1) % 4], state[(i + 2) % 4], state[(i + 3) % 4]);
      }
      PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
        state[i] = (round == kRounds ? shifted[i] : mix(shifted[i])) ^ round_keys_[i][round];
      }
    }
    return {{join_halves(state[0], state[1]), join_halves(state[2], state[3])}};
  }

 private:
  static constexpr unsigned kRounds = 14;

  static PQ_INLINE uint32_t rotate(uint32_t column, unsigned rows) {
    return column >> 8 * rows | column << (32 - 8 * rows);
  }

  // Row i comes from the i-th argument.
  static PQ_INLINE uint32_t substitute(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return kAesSbox.bytes[a & 0xff] | uint32_t{kAesSbox.bytes[b >> 8 & 0xff]} << 8 |
           uint32_t{kAesSbox.bytes[c >> 16 & 0xff]} << 16 | uint32_t{kAesSbox.bytes[d >> 24]} << 24;
  }

  static PQ_INLINE uint32_t mix(uint32_t column) {
    const uint32_t pairs = column ^ rotate(column, 1);
    return double_bytes(pairs) ^ rotate(column, 1) ^ rotate(pairs, 2);
  }

  Registers<Registers<uint32_t, kRounds + 1>, 4> round_keys_;
};

PQ_INLINE Beat swap_bytes(Beat beat) {
  Beat swapped = 0;
  PQ_UNROLLED for (unsigned i = 0; i < 8; ++i) swapped |= (beat >> 8 * i & 0xff) << (56 - 8 * i);
  return swapped;
}

// Block `index` of the keystream in counter mode.
PQ_INLINE Words<2> aes_ctr_block(const Aes256& aes, Beat iv_low, Beat iv_high, uint32_t index) {
  const Beat counter = swap_bytes(iv_high) + index;
  const Beat carry = counter < index ? 1 : 0;
  return aes.encrypt(swap_bytes(swap_bytes(iv_low) + carry), swap_bytes(counter));
}

}  // namespace kernel
}  // namespace pqaccel
