// Turns the words of standard LWE's hashes into uniform rows and noise.
#pragma once

#include "kernels/prng/sponge.hpp"
#include "kernels/sampler/constant_cdt.hpp"
#include "kernels/scheme/lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// A block of SHAKE256 is this many words, and then a word of signs.
constexpr unsigned kBlockWords = kShake256RateBeats - 1;

// A sampler has
//   kTableBeats, load(table)    its table, which lies at the front of the shared block
//   blocks_for(quads)           the blocks of a hash that it takes for so many quads
//   sample(quads, words, out)   reads all those blocks, and writes the quads
//
// This one is the scheme's: one row of comparators, which takes a word a cycle.
template <typename Set>
class CdtSampler {
 public:
  static constexpr unsigned kTableBeats = 0;
  static constexpr unsigned blocks_for(unsigned quads) { return 4 * quads / kBlockWords; }

  PQ_INLINE void load(Stream<Beat>& /*table*/) {}

  // A block's quads leave with its signs and in the next three cycles, ahead of the magnitudes that
  // replace theirs.
  PQ_INLINE void sample(unsigned quads, Stream<Beat>& words, Stream<Quad>& out) {
    const unsigned beats = blocks_for(quads) * kShake256RateBeats;
    Registers<uint8_t, kShake256RateBeats> magnitudes;
    magnitudes.fill(0);
    unsigned at = 0, signs = 0;
    PQ_LOOP(sample_by_cdt)
    for (unsigned i = 0; i != beats + 3; ++i) {
      PQ_PIPELINE_OF(1, kConstantCdtDepth + 4);
      const Beat word = read_if(i < beats, words);
      const unsigned magnitude = constant_cdt_magnitude<Set>(word);
      PQ_UNROLLED for (unsigned j = 0; j < kShake256RateBeats; ++j) {
        magnitudes[j] = once_known(magnitude, magnitudes[j]);
      }
      const unsigned next = at == kBlockWords ? 0 : at + 1;
      signs = at == kBlockWords ? static_cast<uint16_t>(word) : signs >> 4;
      Quad samples = Quad::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < 4; ++lane) {
        const uint32_t size = magnitudes.get(next % 4 * 4 + lane);
        samples.put(lane, (signs >> lane) % 2 != 0 ? -size : size);
      }
      write_if(all_of(i >= kBlockWords, next < 4), out, samples);
      magnitudes.set(at, magnitude);
      at = next;
    }
  }
};

// The first `quads` of the stream H(tag, index, seed): uniform for A, and otherwise noise.
struct Draw {
  layout::LweTag tag;
  unsigned index;
  unsigned quads;
};

template <typename Set>
constexpr Beat domain_of(Draw draw) {
  return layout::lwe_domain(draw.tag, draw.index, Set::kN);
}

constexpr Beat job_of(unsigned out_beats) {
  return hash_job(kShake256, 8 * (1 + kSeedBeats), out_beats);
}

template <typename Sampler>
constexpr unsigned hash_beats(Draw draw) {
  return kShake256RateBeats * (draw.tag == layout::kLweTagA ? draw.quads / kBlockWords
                                                            : Sampler::blocks_for(draw.quads));
}

// What sample_draws is told of a draw.
PQ_INLINE Beat order_of(Draw draw) { return join_halves(draw.quads, draw.tag); }

constexpr Beat kEndOfOrders = 0;

PQ_INLINE void sample_uniform(unsigned quads, Stream<Beat>& words, Stream<Quad>& out) {
  unsigned at = 0;
  PQ_LOOP(sample_uniform)
  for (unsigned i = 0; i != quads + quads / kBlockWords; ++i) {
    PQ_PIPELINE;
    const Row<16, 4> fields{words.read()};
    write_if(at != kBlockWords, out, resized<kQuadFieldBits>(fields));
    at = at == kBlockWords ? 0 : at + 1;
  }
}

// A stage. `orders` brings the sampler's table, each draw's order_of, and last kEndOfOrders.
template <typename Sampler>
void sample_draws(Stream<Beat>& orders, Stream<Beat>& words, Stream<Quad>& drawn) {
  Sampler sampler;
  sampler.load(orders);
  PQ_LOOP(sample_draws)
  for (Beat order = orders.read(); order != kEndOfOrders; order = orders.read()) {
    if (high_half(order) == layout::kLweTagA) {
      sample_uniform(low_half(order), words, drawn);
    } else {
      sampler.sample(low_half(order), words, drawn);
    }
  }
}

// Passes on `count` vectors, each of which is followed by its addends.
template <typename Set>
PQ_INLINE void deal_vectors(Stream<Quad>& drawn, Stream<Quad>& operands, Stream<Quad>& addends,
                            unsigned addend_quads, uint32_t count) {
  PQ_LOOP(deal_vectors)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(drawn, operands, Set::kN / 4);
    copy_beats(drawn, addends, addend_quads);
  }
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
