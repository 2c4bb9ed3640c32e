// Keccak-f[1600] (FIPS 202, section 3) at one round a cycle.
#pragma once

#include "kernels/hls/memories.hpp"

namespace pqaccel {
namespace kernel {

constexpr unsigned kKeccakLanes = 25;
constexpr unsigned kKeccakRounds = 24;

// Lane (x, y) is element x + 5y.
using KeccakState = Registers<uint64_t, kKeccakLanes>;

struct RhoOffsets {
  unsigned of_lane[kKeccakLanes];
};

// Algorithm 2 of the standard.
constexpr RhoOffsets make_rho_offsets() {
  RhoOffsets offsets{};
  unsigned x = 1;
  unsigned y = 0;
  for (unsigned t = 0; t + 1 < kKeccakLanes; ++t) {
    offsets.of_lane[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const unsigned next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return offsets;
}

constexpr RhoOffsets kRho = make_rho_offsets();

// Algorithms 5 and 6. The register starts as 1; unlike a table, it puts no ROM before the round.
PQ_INLINE uint64_t next_round_constant(uint8_t& lfsr) {
  uint64_t constant = 0;
  PQ_UNROLLED for (unsigned j = 0; j < 7; ++j) {
    PQ_HLS(UNROLL);
    constant |= uint64_t{lfsr & 1U} << ((1U << j) - 1);
    lfsr = (lfsr << 1) ^ (-(lfsr >> 7) & 0x71);
  }
  return constant;
}

PQ_INLINE uint64_t rotate_left(uint64_t lane, unsigned bits) {
  return lane << bits | lane >> (-bits % 64);
}

PQ_INLINE void keccak_round(KeccakState& state, uint64_t round_constant) {
  PQ_AUDITED(keccak_round());
  Registers<uint64_t, 5> parity;
  PQ_UNROLLED_ALWAYS for (unsigned x = 0; x < 5; ++x) {
    parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
  }
  KeccakState moved;
  PQ_UNROLLED_ALWAYS for (unsigned x = 0; x < 5; ++x) {
    const uint64_t theta = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    PQ_UNROLLED_ALWAYS for (unsigned y = 0; y < 5; ++y) {
      moved[y + 5 * ((2 * x + 3 * y) % 5)] =
          rotate_left(state[x + 5 * y] ^ theta, kRho.of_lane[x + 5 * y]);
    }
  }
  PQ_UNROLLED_ALWAYS for (unsigned y = 0; y < 25; y += 5) {
    PQ_UNROLLED_ALWAYS for (unsigned x = 0; x < 5; ++x) {
      state[x + y] = moved[x + y] ^ (~moved[(x + 1) % 5 + y] & moved[(x + 2) % 5 + y]);
    }
  }
  state[0] ^= round_constant;
}

}  // namespace kernel
}  // namespace pqaccel
