// Standard LWE's uniform rows and its noise, all from one Keccak core.
#pragma once

#include "kernels/prng/hash_buffer.hpp"
#include "kernels/sampler/constant_cdt.hpp"
#include "kernels/scheme/lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

using Seed = Registers<Beat, kSeedBeats>;

// A block of SHAKE256 is this many words, and then a word of signs.
constexpr unsigned kBlockWords = kShake256RateBeats - 1;

// A sampler reads its table, if it has one, from the front of the shared block. It is then given
// the blocks of a stream in turn, and says how many quads of samples it wrote for each.
//
// This one is the scheme's: four rows of comparators, which take four cycles over a block.
template <typename Set>
class CdtSampler {
 public:
  PQ_INLINE void load(Stream<Beat>& /*shared*/) {}
  PQ_INLINE void start_stream() {}

  PQ_INLINE unsigned sample(const KeccakState& block, Stream<Quad>& out) {
    PQ_LOOP(sample_by_cdt)
    for (unsigned quad = 0; quad < kQuads; ++quad) {
      PQ_PIPELINE;
      const unsigned signs = static_cast<uint16_t>(block[kBlockWords]) >> (4 * quad);
      Quad samples = 0;
      PQ_UNROLLED for (unsigned field = 0; field < 4; ++field) {
        Registers<Beat, kQuads> words;
        PQ_UNROLLED for (unsigned i = 0; i < kQuads; ++i) words[i] = block[4 * i + field];
        const uint32_t size = constant_cdt_magnitude<Set>(words.get(quad));
        samples |= in_quad_field((signs >> field) % 2 != 0 ? -size : size, field);
      }
      out.write(samples);
    }
    return kQuads;
  }

 private:
  static constexpr unsigned kQuads = kBlockWords / 4;
};

// The first `quads` of the stream H(tag, index, seed): uniform for A, and otherwise noise.
struct Draw {
  layout::LweTag tag;
  unsigned index;
  unsigned quads;
};

// Each call of run() is a copy of the hardware, so a stage loops over its draws.
template <typename Set, typename Sampler>
class Generator {
 public:
  PQ_INLINE void load(Stream<Beat>& shared) { sampler_.load(shared); }

  PQ_INLINE void run(const Draw& draw, const Seed& seed, Stream<Quad>& out) {
    start_shake256(state_, layout::lwe_domain(draw.tag, draw.index, Set::kN), seed);
    sampler_.start_stream();
    unsigned done = 0;
  draw_blocks:
    do {
      keccak_permute(state_);
      if (draw.tag == layout::kLweTagA) {
        PQ_LOOP(draw_uniform)
        for (unsigned i = 0; i < kBlockWords; ++i) {
          PQ_PIPELINE;
          out.write(respace_fields<kQuadFieldBits, 16, kQuadFieldBits>(state_.get(i)));
        }
        done += kBlockWords;
      } else if (draw.quads != 0) {
        done += sampler_.sample(state_, out);
      }
    } while (done < draw.quads);
  }

  // The start of the stream, after a draw of no quads.
  PQ_INLINE void take_seed(Seed& seed) const {
    PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_HLS(UNROLL);
      seed[i] = state_[i];
    }
  }

 private:
  KeccakState state_;
  Sampler sampler_;
};

// Passes on a matrix, and then `count` vectors, each of which is followed by its addends.
template <typename Set>
PQ_INLINE void deal_quads(Stream<Quad>& drawn, Stream<Quad>& operands, Stream<Quad>& addends,
                          unsigned columns, uint32_t count) {
  copy_beats(drawn, operands, Set::kN * columns / 4);
  PQ_LOOP(deal_quads)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(drawn, operands, Set::kN / 4);
    copy_beats(drawn, addends, columns / 4);
  }
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
