// SHA-3 and SHAKE over chunks of a message (kernels/interface/sha3_layout.hpp).
#pragma once

#include "kernels/prng/compact_sponge.hpp"

namespace pqaccel {
namespace kernel {

struct StreamPort {
  static PQ_INLINE Beat read(bool wanted, Stream<Beat>& in, Stream<Beat>& /*out*/) {
    return read_if(wanted, in);
  }
  static PQ_INLINE void write(Beat beat, Stream<Beat>& /*in*/, Stream<Beat>& out) {
    out.write(beat);
  }
};

inline void sha3_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kStateBeats = beats_of<layout::SpongeState>();
  const Beat sizes = in.read();
  const uint32_t chunk_beats = low_half(sizes) / 8;
  const uint32_t output_beats = high_half(sizes) / 8;
  skip_beats(in, beats_of<layout::Sha3Shared>() - 1);
  PQ_LOOP(sha3_records)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat rate_and_length = in.read();
    const SpongeMode mode{larger(1, smaller(low_half(rate_and_length) / 8, kShake128RateBeats)),
                          static_cast<uint8_t>(in.read())};
    const uint32_t length = smaller(high_half(rate_and_length), 8 * chunk_beats);
    skip_beats(in, beats_of<layout::Sha3Input>() - kStateBeats - 2);
    KeccakState state;
    read_beats(in, state);
    skip_beats(in, kStateBeats - kKeccakLanes);

    const bool more_follows = mode.suffix == layout::kMoreFollows;
    if (!more_follows) write_zeros(out, kStateBeats);
    StreamPort port;
    run_sponge(state, mode, length, output_beats, port, in, out);
    skip_beats(in, chunk_beats - divide_up(length, 8));
    if (more_follows) {
      write_beats(out, state);
      write_zeros(out, kStateBeats - kKeccakLanes + output_beats);
    }
  }
}

}  // namespace kernel
}  // namespace pqaccel
