// The stages between a top's memory port and its core (kernels/interface/launch.hpp).
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/hls/uint.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {
namespace kernel {

#ifdef PQ_VITIS
using Word = ap_uint<512>;

PQ_INLINE Beat beat_of(const Word& word, unsigned index) {
  return word.range(64 * index + 63, 64 * index).to_uint64();
}
PQ_INLINE void set_beat(Word& word, unsigned index, Beat beat) {
  word.range(64 * index + 63, 64 * index) = ap_uint<64>(beat);
}
#else
struct Word {
  Beat beats[kWordBeats];
};

PQ_INLINE Beat beat_of(const Word& word, unsigned index) { return word.beats[index]; }
PQ_INLINE void set_beat(Word& word, unsigned index, Beat beat) { word.beats[index] = beat; }
#endif

PQ_INLINE Word join_beats(const Registers<Beat, kWordBeats>& beats) {
  Word word{};
  PQ_UNROLLED for (unsigned i = 0; i < kWordBeats; ++i) {
    PQ_HLS(UNROLL);
    set_beat(word, i, beats[i]);
  }
  return word;
}

inline void read_memory(const Word* shared, const Word* in, Stream<Word>& words,
                        uint32_t shared_words, uint32_t in_words) {
  PQ_LOOP(read_shared)
  for (uint32_t i = 0; i < shared_words; ++i) {
    PQ_BURST;
    words.write(shared[i]);
  }
  PQ_LOOP(read_records)
  for (uint32_t i = 0; i < in_words; ++i) {
    PQ_BURST;
    words.write(in[i]);
  }
}

inline void split_words(Stream<Word>& words, Stream<Beat>& beats, uint32_t shared_words,
                        uint32_t in_words) {
  const uint64_t total = (uint64_t{shared_words} + in_words) * kWordBeats;
  Registers<Beat, kWordBeats> held;
  PQ_LOOP(split_words)
  for (uint64_t i = 0; i < total; ++i) {
    PQ_PIPELINE;
    if (i % kWordBeats == 0) {
      const Word word = words.read();
      PQ_UNROLLED for (unsigned j = 0; j < kWordBeats; ++j) held[j] = beat_of(word, j);
    }
    beats.write(held.get(i % kWordBeats));
  }
}

inline void gather_words(Stream<Beat>& beats, Stream<Word>& words, uint32_t out_words) {
  Registers<Beat, kWordBeats> held;
  PQ_LOOP(gather_words)
  for (uint64_t i = 0; i < uint64_t{out_words} * kWordBeats; ++i) {
    PQ_PIPELINE;
    held.set(i % kWordBeats, beats.read());
    if (i % kWordBeats == kWordBeats - 1) words.write(join_beats(held));
  }
}

inline void write_memory(Stream<Word>& words, Word* out, uint32_t out_words, uint32_t count,
                         uint32_t ticket) {
  PQ_LOOP(write_records)
  for (uint32_t i = 0; i < out_words; ++i) {
    PQ_BURST;
    out[i] = words.read();
  }
  Registers<Beat, kWordBeats> receipt;
  receipt.fill(0);
  receipt[0] = join_halves(ticket, count);
#ifdef PQ_SIMULATION
  receipt[1] = sim::cycles();
#endif
  out[out_words] = join_beats(receipt);
}

}  // namespace kernel
}  // namespace pqaccel
