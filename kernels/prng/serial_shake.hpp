// SHAKE256 on the smallest datapath: the state lies in RAM, and a cycle moves one lane of it. A
// block takes about 2,100 cycles.
#pragma once

#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {

class SerialShake {
 public:
  // Hashes `bytes` bytes of `beats`, from its beat `from` on, with `first` in place of that beat.
  // All input is read before the `out_beats` of output are stored, from `to` on. Each call site
  // is a copy of the hardware.
  template <typename Memory>
  PQ_INLINE void hash(Memory& beats, Beat first, unsigned from, unsigned bytes, unsigned to,
                      unsigned out_beats) {
    HashBlocks blocks;
    blocks.start(hash_job(kShake256, bytes, out_beats));
    PQ_LOOP(serial_blocks)
    while (!blocks.ended()) {
      const SpongeBlock block = blocks.next();
      PQ_LOOP(serial_absorb)
      for (unsigned i = 0; i != kKeccakLanes; ++i) {
        PQ_PIPELINE_OF(1, 4);
        const Beat stored = beats[8 * i < block.bytes ? from + i : 0];
        const Beat data = all_of(block.starts, i == 0) ? first : stored;
        const Beat lane = state_[i];
        state_.store(i, (block.starts ? 0 : lane) ^ block.absorbed(i, data));
      }
      permute();
      PQ_LOOP(serial_squeeze)
      for (unsigned i = 0; i != block.out_beats; ++i) {
        PQ_PIPELINE;
        beats.store(to + i, state_[i]);
      }
      from += block.bytes / 8;
      to += block.out_beats;
    }
  }

 private:
  // Counts through the lanes (x, y), a column at a time.
  struct Place {
    unsigned x = 0, y = 0;

    PQ_INLINE unsigned lane(unsigned columns_on = 0) const { return column(columns_on) + 5 * y; }
    PQ_INLINE unsigned column(unsigned on) const { return x + on - (x + on >= 5 ? 5 : 0); }
    PQ_INLINE void advance() {
      x += y == 4 ? 1 : 0;
      y = y == 4 ? 0 : y + 1;
    }
  };

  PQ_INLINE void permute() {
    uint8_t lfsr = 1;
    PQ_LOOP(serial_rounds)
    for (unsigned round = 0; round != kKeccakRounds; ++round) {
      Place at;
      Beat parity = 0;
      PQ_LOOP(serial_parities)
      for (unsigned i = 0; i != kKeccakLanes; ++i, at.advance()) {
        PQ_PIPELINE;
        parity ^= state_[at.lane()];
        PQ_UNROLLED for (unsigned copy = 0; copy < 2; ++copy) parities_.store(copy, at.x, parity);
        parity = at.y == 4 ? 0 : parity;
      }
      at = Place();
      PQ_LOOP(serial_theta_rho_pi)
      for (unsigned i = 0; i != kKeccakLanes; ++i, at.advance()) {
        PQ_PIPELINE_OF(1, 5);
        const Beat theta =
            parities_.at(0, at.column(4)) ^ rotate_left(parities_.at(1, at.column(1)), 1);
        const Beat lane = rotate_left(state_[at.lane()] ^ theta, kRho.of_lane[at.lane()]);
        const unsigned target = at.y + 5 * ((2 * at.x + 3 * at.y) % 32 % 5);
        PQ_UNROLLED for (unsigned copy = 0; copy < 3; ++copy) moved_.store(copy, target, lane);
      }
      at = Place();
      const Beat constant = next_round_constant(lfsr);
      PQ_LOOP(serial_chi_iota)
      for (unsigned i = 0; i != kKeccakLanes; ++i, at.advance()) {
        PQ_PIPELINE;
        const Beat mixed = ~moved_.at(1, at.lane(1)) & moved_.at(2, at.lane(2));
        state_.store(at.lane(), moved_.at(0, at.lane()) ^ mixed ^ (i == 0 ? constant : 0));
      }
    }
  }

  TwoPortRam<Beat, kKeccakLanes, SerialShake> state_;
  // A copy for each read in a cycle.
  Banks<Beat, 2, 5, SerialShake, 1> parities_;
  Banks<Beat, 3, kKeccakLanes, SerialShake, 2> moved_;
};

}  // namespace kernel
}  // namespace pqaccel
