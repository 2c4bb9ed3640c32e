// Standard LWE's uniform rows and its noise, all from one Keccak core.
#pragma once

#include "kernels/prng/sponge.hpp"
#include "kernels/scheme/lwe_common.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

using Seed = Registers<Beat, kSeedBeats>;

// A block of SHAKE256 is this many words, and then a word of signs.
constexpr unsigned kBlockWords = kShake256RateBeats - 1;

// A sampler takes kSteps cycles over each block. step() says whether it has finished a quad; a draw
// is a multiple of kSteps quads. This one is the scheme's: four tables of comparators side by side.
template <typename Set>
class CdtSampler {
 public:
  static constexpr unsigned kSteps = kBlockWords / 4;

  PQ_INLINE bool step(const KeccakState& block, unsigned step, Quad& samples) {
    const unsigned signs = static_cast<uint16_t>(block[kBlockWords]) >> (4 * step);
    samples = 0;
    PQ_UNROLLED for (unsigned field = 0; field < 4; ++field) {
      Registers<Beat, kSteps> words;
      PQ_UNROLLED for (unsigned i = 0; i < kSteps; ++i) words[i] = block[4 * i + field];
      const uint32_t size = magnitude(words.get(step));
      samples |= in_quad_field((signs >> field) % 2 != 0 ? -size : size, field);
    }
    return true;
  }

 private:
  // The entries rise, so the terms telescope to the number exceeded, with no adder.
  static PQ_INLINE uint32_t magnitude(Beat uniform) {
    uint32_t exceeded = 0;
    PQ_UNROLLED for (unsigned i = 0; i < Set::kCdtEntries; ++i) {
      exceeded ^= uniform > Set::cdt(i) ? i ^ (i + 1) : 0;
    }
    return exceeded;
  }
};

// What to make of the stream H(tag, index, seed): `operand_quads`, and then `addend_quads`.
struct Draw {
  layout::LweTag tag;
  unsigned index;
  unsigned operand_quads;
  unsigned addend_quads;
};

// Each call of run() is a copy of the hardware, so a stage loops over its draws.
template <typename Set, typename Sampler>
class Generator {
 public:
  PQ_INLINE void run(const Draw& draw, const Seed& seed, Stream<Quad>& operands,
                     Stream<Quad>& addends) {
    absorb(layout::lwe_domain(draw.tag, draw.index, Set::kN), seed);
    Sampler sampler;
    unsigned done = 0;
  draw_blocks:
    do {
      keccak_permute(state_);
      if (draw.tag == layout::kLweTagA) {
      draw_uniform:
        for (unsigned i = 0; i < kBlockWords; ++i) {
          PQ_PIPELINE;
          write_if(true, operands,
                   respace_fields<kQuadFieldBits, 16, kQuadFieldBits>(state_.get(i)));
        }
        done += kBlockWords;
      } else if (draw.tag != layout::kLweTagMatrixSeed) {
      draw_noise:
        for (unsigned step = 0; step < Sampler::kSteps; ++step) {
          PQ_PIPELINE;
          Quad samples = 0;
          const bool ready = sampler.step(state_, step, samples);
          write_if(all_of(ready, done < draw.operand_quads), operands, samples);
          write_if(all_of(ready, done >= draw.operand_quads), addends, samples);
          done += ready ? 1 : 0;
        }
      }
    } while (done < draw.operand_quads + draw.addend_quads);
  }

  // The start of the stream, after a draw of no quads.
  PQ_INLINE void take_seed(Seed& seed) const {
    PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_HLS(UNROLL);
      seed[i] = state_[i];
    }
  }

 private:
  PQ_INLINE void absorb(Beat domain, const Seed& seed) {
    state_.fill(0);
    state_[0] = domain;
    PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_HLS(UNROLL);
      state_[1 + i] = seed[i];
    }
    state_[1 + kSeedBeats] = layout::kShakeSuffix;
    state_[kShake256RateBeats - 1] = Beat{1} << 63;
  }

  KeccakState state_;
};

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
