// The thesis's other sampler, for the `Sampler` argument of standard LWE's cores. Its noise differs
// from the scheme's, and how long it takes shows which trials were rejected.
#pragma once

#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/scheme/lwe/generator.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// Its table is a layout::BernoulliTable with centre 0. Samples must fit kNoiseBits, so k <= 11; the
// thesis has k = 4. A block holds two trials.
class BernoulliSampler {
 public:
  PQ_INLINE void load(Stream<Beat>& shared) { trial_.load(shared); }

  PQ_INLINE void start_stream() {
    samples_ = 0;
    held_ = 0;
  }

  PQ_INLINE unsigned sample(const KeccakState& block, Stream<Quad>& out) {
    static_assert(2 * kWords == kBlockWords, "three samples and a block's two must fit a beat");
    PQ_LOOP(sample_by_bernoulli)
    for (unsigned half = 0; half < 2; ++half) {
      PQ_PIPELINE;
      Words<kWords> words{};
      PQ_UNROLLED for (unsigned i = 0; i < kWords; ++i) {
        words[i] = half == 0 ? block[i] : block[kWords + i];
      }
      const Beat result = trial_(words);
      const uint32_t accepted = high_half(result);
      samples_ |= in_quad_field(low_half(result) & -accepted, held_);
      held_ += accepted;
    }
    if (held_ < 4) return 0;
    out.write(samples_ & low_mask(kQuadBits));
    samples_ >>= kQuadBits;
    held_ -= 4;
    return 1;
  }

 private:
  static constexpr unsigned kWords = BernoulliTrial::kWords;

  BernoulliTrial trial_;
  Beat samples_;
  unsigned held_;
};

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
