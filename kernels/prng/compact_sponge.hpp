// A sponge that moves its lanes and permutes in turn, at 49 cycles a block. It has no buffers, and
// only lane 0 meets the port, so a bit of the state needs no choice but between a round and a
// shift.
#pragma once

#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {

class CompactSponge {
 public:
  PQ_INLINE CompactSponge() { state_.fill(0); }

  // Gives out the first `leaving` lanes, absorbs `block`, and then permutes if asked. The block's
  // out_beats and tag are not used. Each call site is a copy of the hardware. In each step it calls
  //   port.read(wanted, channels...)        which may consume a beat only if `wanted`
  //   port.write(valid, beat, channels...)
  template <typename Port, typename... Channels>
  PQ_INLINE void turn(unsigned leaving, const SpongeBlock& block, bool permutes, Port& port,
                      Channels&... channels) {
    const unsigned steps = kKeccakLanes + (permutes ? kKeccakRounds : 0);
    const Beat kept = block.starts ? 0 : ~Beat{0};
    uint8_t lfsr = 1;
    PQ_LOOP(sponge_steps)
    for (unsigned i = 0; i != steps; ++i) {
      PQ_PIPELINE_OF(1, 2);
      const bool shifts = i < kKeccakLanes;
      const Beat data = block.absorbed(i, port.read(8 * i < block.bytes, channels...));
      KeccakState mixed;
      PQ_UNROLLED for (unsigned j = 0; j < kKeccakLanes; ++j) {
        mixed[j] = state_[j] = once_known(data, state_[j]);
      }
      const Beat first = state_[0];
      const bool moves = once_known(data, shifts);
      keccak_round(mixed, next_round_constant(lfsr));
      PQ_UNROLLED for (unsigned j = 0; j < kKeccakLanes; ++j) {
        const Beat next = j + 1 == kKeccakLanes ? (first & kept) ^ data : state_[j + 1];
        const Beat rounded = mixed[j];
        state_[j] = moves ? next : rounded;
      }
      lfsr = shifts ? 1 : lfsr;
      port.write(i < leaving, first, channels...);
    }
  }

 private:
  KeccakState state_;
};

}  // namespace kernel
}  // namespace pqaccel
