// SHA-3 and SHAKE over chunks of a message (kernels/interface/sha3_layout.hpp).
#pragma once

#include "kernels/prng/compact_sponge.hpp"

namespace pqaccel {
namespace kernel {

struct StreamPort {
  static PQ_INLINE Beat read(bool wanted, Stream<Beat>& in, Stream<Beat>& /*out*/) {
    return read_if(wanted, in);
  }
  static PQ_INLINE void write(bool valid, Beat beat, Stream<Beat>& /*in*/, Stream<Beat>& out) {
    write_if(valid, out, beat);
  }
};

inline void sha3_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kStateBeats = beats_of<layout::SpongeState>();
  const Beat sizes = in.read();
  const uint32_t chunk_beats = low_half(sizes) / 8;
  const uint32_t output_beats = high_half(sizes) / 8;
  skip_beats(in, beats_of<layout::Sha3Shared>() - 1);
  CompactSponge sponge;
  StreamPort port;
  PQ_LOOP(sha3_records)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat rate_and_length = in.read();
    const unsigned rate = larger(1, smaller(low_half(rate_and_length) / 8, kShake128RateBeats));
    const HashFunction function{rate, static_cast<uint8_t>(in.read())};
    const uint32_t length = smaller(high_half(rate_and_length), 8 * chunk_beats);
    skip_beats(in, beats_of<layout::Sha3Input>() - kStateBeats - 2);
    const bool finishes = function.suffix != layout::kMoreFollows;
    write_zeros(out, finishes ? kStateBeats : 0);

    // The first turn loads the state. When more follows, the last one gives it back.
    bool loads = true, absorbs = false;
    uint32_t bytes = length, left = finishes ? output_beats : kKeccakLanes;
    PQ_LOOP(sha3_turns)
    while (loads || absorbs || left != 0) {
      const unsigned taken = absorbs ? smaller(bytes, 8 * rate) : 0;
      const bool pads = all_of(absorbs, finishes, taken < 8 * rate);
      const unsigned leaving = loads || absorbs ? 0 : smaller(left, finishes ? rate : kKeccakLanes);
      left -= leaving;
      bytes -= taken;
      const SpongeBlock block{function, loads, loads ? 8 * kKeccakLanes : taken, pads, 0, 0};
      sponge.turn(leaving, block, all_of(!loads, left != 0), port, in, out);
      skip_beats(in, loads ? kStateBeats - kKeccakLanes : 0);
      absorbs = finishes ? all_of(loads || absorbs, !pads) : bytes != 0;
      loads = false;
    }
    skip_beats(in, chunk_beats - divide_up(length, 8));
    write_zeros(out, finishes ? 0 : kStateBeats - kKeccakLanes + output_beats);
  }
}

}  // namespace kernel
}  // namespace pqaccel
