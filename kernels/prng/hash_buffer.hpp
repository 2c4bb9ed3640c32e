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

// Hashes in place in a RAM of `Capacity` beats, so that a stage can chain any number of hashes on
// one Keccak core: fill it through store() or load(), call hash(), and read the output from beat 0
// on.
template <unsigned Capacity>
class HashBuffer {
 public:
  PQ_INLINE Beat operator[](unsigned index) const { return beats_[index]; }
  PQ_INLINE void store(unsigned index, Beat beat) { beats_.store(index, beat); }

  PQ_INLINE void load(Stream<Beat>& in, unsigned first, unsigned count) {
    load_range(in, beats_, first, count);
  }

  PQ_INLINE void send(Stream<Beat>& out, unsigned first, unsigned count) const {
    send_range(beats_, first, count, out);
  }

  template <unsigned Count>
  PQ_INLINE void put(unsigned first, const Registers<Beat, Count>& value) {
    PQ_LOOP(put_hash_input)
    for (unsigned i = 0; i < Count; ++i) {
      PQ_PIPELINE;
      beats_.store(first + i, value.get(i));
    }
  }

  template <unsigned Count>
  PQ_INLINE void take(unsigned first, Registers<Beat, Count>& value) const {
    PQ_LOOP(take_hash_output)
    for (unsigned i = 0; i < Count; ++i) {
      PQ_PIPELINE;
      value.set(i, beats_[first + i]);
    }
  }

  // Input and output are each at most Capacity beats, and the output at least one.
  PQ_SHARED void hash(unsigned rate_beats, uint8_t suffix, unsigned bytes, unsigned out_beats) {
    PQ_HLS(INLINE off);
    KeccakState state;
    state.fill(0);
    Port port{0, 0};
    run_sponge(state, {rate_beats, suffix}, bytes, out_beats, port, *this);
  }

  PQ_INLINE void shake256(unsigned bytes, unsigned out_beats) {
    hash(kShake256RateBeats, layout::kShakeSuffix, bytes, out_beats);
  }

 private:
  struct Port {
    unsigned read_at;
    unsigned write_at;

    PQ_INLINE Beat read(bool wanted, HashBuffer& buffer) { return buffer[wanted ? read_at++ : 0]; }
    PQ_INLINE void write(Beat beat, HashBuffer& buffer) { buffer.store(write_at++, beat); }
  };

  Ram<Beat, Capacity, HashBuffer> beats_;
};

}  // namespace kernel
}  // namespace pqaccel
