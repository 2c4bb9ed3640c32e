// The thesis's other sampler, for the `Sampler` argument of standard LWE's cores. Its noise differs
// from the scheme's, and when its samples leave shows which trials were rejected.
#pragma once

#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/scheme/lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// Its table is a layout::BernoulliTable with centre 0. Samples must fit kNoiseBits, so k <= 11; the
// thesis has k = 4. A block holds two trials.
class BernoulliSampler {
 public:
  static constexpr unsigned kTableBeats = beats_of<layout::BernoulliTable>();

  // A trial passes 68 times in 100, so by Chernoff's bound these are too few less than once in
  // 2^128 draws. The missing samples are then zero.
  static constexpr unsigned blocks_for(unsigned quads) { return 4 * quads + 80; }

  PQ_INLINE void load(Stream<Beat>& table) { trial_.load(table); }

  PQ_INLINE void sample(unsigned quads, Stream<Beat>& words, Stream<Quad>& out) {
    static_assert(2 * kWords == kBlockWords, "a block is two trials and a spare word");
    Registers<Beat, kWords> latest;
    latest.fill(0);
    Registers<uint32_t, 4> samples;
    samples.fill(0);
    unsigned at = 0, kept = 0;
    PQ_LOOP(sample_by_bernoulli)
    for (unsigned i = 0; i != blocks_for(quads) * kShake256RateBeats; ++i) {
      PQ_PIPELINE_OF(1, BernoulliTrial::kDepth + 2);
      latest.set(at % kWords, words.read());
      Words<kWords> given{};
      PQ_UNROLLED for (unsigned word = 0; word < kWords; ++word) given[word] = latest[word];
      const Beat result = trial_(given);
      const bool takes =
          all_of(at % kWords == kWords - 1, high_half(result) != 0, kept != 4 * quads);
      samples.set(kept % 4, low_half(result));
      Quad quad = Quad::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < 4; ++lane) quad.put(lane, samples[lane]);
      write_if(all_of(takes, kept % 4 == 3), out, quad);
      kept += takes ? 1 : 0;
      at = at == kBlockWords ? 0 : at + 1;
    }
    PQ_LOOP(pad_samples)
    for (unsigned quad = kept / 4; quad != quads; ++quad) {
      PQ_PIPELINE;
      out.write(Quad::zero());
    }
  }

 private:
  static constexpr unsigned kWords = BernoulliTrial::kWords;

  BernoulliTrial trial_;
};

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
