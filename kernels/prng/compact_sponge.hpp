// A sponge that absorbs, permutes and squeezes in turn. It has no buffers, and so is the smaller.
#pragma once

#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {

struct SpongeMode {
  unsigned rate_beats;  // 1 to kShake128RateBeats
  uint8_t suffix;       // layout::kMoreFollows absorbs whole blocks, and neither pads nor squeezes
};

// Absorbs `bytes` bytes into `state`, pads, and squeezes `out_beats` beats. It calls
// port.read(wanted, channels...) for input, which must consume a beat only if `wanted`, and
// port.write(beat, channels...) for output. All input is read before any output is written.
// The port's streams or RAM travel beside it, since Vitis may refuse a reference as a member.
template <typename Port, typename... Channels>
PQ_INLINE void run_sponge(KeccakState& state, SpongeMode mode, uint32_t bytes, uint32_t out_beats,
                          Port& port, Channels&... channels) {
  const bool finishes = mode.suffix != layout::kMoreFollows;
  bool padded = false;
  PQ_LOOP(sponge_blocks)
  while (finishes ? out_beats != 0 : bytes != 0) {
    if (!padded) {
      PQ_LOOP(sponge_absorb)
      for (unsigned i = 0; i < mode.rate_beats; ++i) {
        PQ_PIPELINE;
        const bool whole = bytes >= 8;
        const unsigned tail_bits = 8 * (bytes % 8);
        const Beat data = port.read(bytes != 0, channels...);
        const Beat tail = (data & low_mask(tail_bits)) | Beat{mode.suffix} << tail_bits;
        const Beat beat = whole ? data : padded ? 0 : tail;
        padded = finishes && !whole;
        bytes = whole ? bytes - 8 : 0;
        state.flip(i, beat | Beat{padded && i + 1 == mode.rate_beats} << 63);
      }
    }
    keccak_permute(state);
    const unsigned ready = padded ? smaller(out_beats, mode.rate_beats) : 0;
    PQ_LOOP(sponge_squeeze)
    for (unsigned i = 0; i < ready; ++i) {
      PQ_PIPELINE;
      port.write(state.get(i), channels...);
    }
    out_beats -= ready;
  }
}

}  // namespace kernel
}  // namespace pqaccel
