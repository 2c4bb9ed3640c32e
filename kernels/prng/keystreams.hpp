// The samplers' generators, as stages. A job is a keystream_job, then the key in four beats and the
// IV in two. The last is followed by kEndOfKeystreams.
#pragma once

#include "kernels/interface/sampler_layout.hpp"
#include "kernels/prng/aes.hpp"
#include "kernels/prng/sponge.hpp"
#include "kernels/prng/trivium.hpp"

namespace pqaccel {
namespace kernel {

constexpr Beat kEndOfKeystreams = 0;
constexpr unsigned kSeedBeats = 6;

// Every unknown generator is SHAKE256.
constexpr uint32_t known_generator(uint32_t generator) {
  return generator > layout::kAesPrng ? uint32_t{layout::kShakePrng} : generator;
}

// `length` is in beats, and even.
constexpr Beat keystream_job(uint32_t generator, uint32_t length) {
  return length | Beat{known_generator(generator)} << 32 | Beat{1} << 63;
}

// 17 words in each turn of the sponge, after two turns with none.
PQ_INLINE void shake_keystream(Stream<Beat>& seed, uint32_t length, Stream<Beat>& words) {
  Sponge<kShake256RateBeats> sponge;
  SpongeStreams port;
  bool starts = true;
  PQ_LOOP(shake_blocks)
  while (starts || sponge.holds_output()) {
    const unsigned beats = smaller(length, kShake256RateBeats);
    sponge.turn({kShake256, starts, starts ? 8 * kSeedBeats : 0, starts, beats, 0}, port, seed,
                words);
    length -= beats;
    starts = false;
  }
}

PQ_INLINE void trivium_keystream(const GeneratorKey& key, Beat iv_low, Beat iv_high,
                                 uint32_t length, Stream<Beat>& words) {
  Trivium trivium;
  trivium.start(key, iv_low, iv_high);
  PQ_LOOP(trivium_steps)
  for (uint32_t step = 0; step != Trivium::kWarmUpSteps + length; ++step) {
    PQ_PIPELINE;
    write_if(step >= Trivium::kWarmUpSteps, words, trivium.step());
  }
}

// A block every second cycle, so that each S-box can serve two rounds.
PQ_INLINE void aes_keystream(const GeneratorKey& key, Beat iv_low, Beat iv_high, uint32_t length,
                             Stream<Beat>& words) {
  Aes256 aes;
  aes.expand(key);
  PQ_LOOP(aes_blocks)
  for (uint32_t index = 0; index != length / 2; ++index) {
    PQ_PIPELINE_OF(2, 32);
    const Words<2> block = aes_ctr_block(aes, iv_low, iv_high, index);
    words.write(block[0]);
    words.write(block[1]);
  }
}

// Has a generator of each kind.
inline void keystreams(Stream<Beat>& jobs, Stream<Beat>& words) {
  PQ_LOOP(keystream_jobs)
  for (Beat job = jobs.read(); job != kEndOfKeystreams; job = jobs.read()) {
    const uint32_t generator = high_half(job) % 4;
    if (generator == layout::kShakePrng) {
      shake_keystream(jobs, low_half(job), words);
    } else {
      GeneratorKey key;
      read_beats(jobs, key);
      const Beat iv_low = jobs.read();
      const Beat iv_high = jobs.read();
      if (generator == layout::kTriviumPrng) {
        trivium_keystream(key, iv_low, iv_high, low_half(job), words);
      } else {
        aes_keystream(key, iv_low, iv_high, low_half(job), words);
      }
    }
  }
}

}  // namespace kernel
}  // namespace pqaccel
