// ML-KEM's noise: G and the PRF on one Keccak core, and the binomial sampler (FIPS 203, algorithm
// 8).
#pragma once

#include "kernels/sampler/binomial.hpp"
#include "kernels/scheme/ml_kem/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// Feeds G from a stream and the PRF from `seed`, and keeps the second half of G's output.
struct NoisePort {
  static constexpr unsigned kTagOfG = 1;

  PQ_INLINE NoisePort() {
    seed.fill(0);
    next_seed.fill(0);
  }

  PQ_INLINE Beat read(bool wanted, unsigned index, Stream<Beat>& inputs, Stream<Beat>& /*halves*/,
                      Stream<Beat>& /*noise*/) const {
    const Beat fresh = read_if(all_of(wanted, feeds_g), inputs);
    const Beat kept = seed.get(index % kSeedBeats);
    return feeds_g ? fresh : index < kSeedBeats ? kept : nonce;
  }

  PQ_INLINE void write(bool valid, unsigned index, unsigned tag, Beat beat,
                       Stream<Beat>& /*inputs*/, Stream<Beat>& halves, Stream<Beat>& noise) {
    const bool from_g = all_of(valid, tag == kTagOfG);
    write_if(all_of(from_g, index < kSeedBeats), halves, beat);
    write_if(all_of(valid, tag != kTagOfG), noise, beat);
    next_seed.set(from_g ? index % kSeedBeats : kSeedBeats, beat);
  }

  Seed seed;
  Registers<Beat, kSeedBeats + 1> next_seed;  // the last is a spare
  unsigned nonce = 0;
  bool feeds_g = false;
};

// A stage. From each item's input to G come the first half of its output, which is rho or the
// shared secret, and the bytes of all its noise. G runs one item ahead, so that the PRF never waits
// for its seed.
inline void derive_noise(Stream<Beat>& inputs, Stream<Beat>& halves, Stream<Beat>& noise,
                         uint32_t count) {
  const Plan plan = pass_plan(inputs, noise);
  write_plan(halves, plan);
  const unsigned input_bytes = plan.is(kGenerate) ? kSeedBytes + 1 : 2 * kSeedBytes;
  const unsigned draws = plan.rank() + plan.height();
  Sponge<kShake256RateBeats> sponge;
  NoisePort port;
  HashBlocks blocks;
  uint32_t item = 0;  // of G
  unsigned job = 0;   // G, and then the draws of the item before
  PQ_LOOP(derive_blocks)
  while (item <= count || sponge.holds_output()) {
    if (blocks.ended()) {
      port.feeds_g = job == 0;
      port.nonce = job - 1;
      PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
        PQ_HLS(UNROLL);
        port.seed[i] = port.feeds_g ? port.next_seed[i] : port.seed[i];
      }
      const unsigned eta = job <= plan.operands() ? plan.eta1() : layout::kMlKemEta2;
      const Beat hash = port.feeds_g ? hash_job(kSha3Of512Bits, input_bytes, 2 * kSeedBeats)
                                     : hash_job(kShake256, kSeedBytes + 1, noise_beats(eta));
      const bool works = (port.feeds_g ? item : item - 1) < count;
      blocks.start(works ? hash : kEndOfHashes, port.feeds_g ? NoisePort::kTagOfG : 0);
      // Two idle turns bring out the first seed.
      job = next_place(job, 1 + (item == 0 ? 2 : draws));
      item += job == 0 ? 1 : 0;
    }
    sponge.turn(blocks.next(), port, inputs, halves, noise);
  }
}

template <unsigned Eta>
PQ_INLINE Residues noise_row(uint32_t coins) {
  Residues row = Residues::zero();
  PQ_UNROLLED for (unsigned i = 0; i < kRowWidth; ++i) {
    row.put(i, lift(binomial_sample(coins >> (2 * Eta * i), Eta), kQ));
  }
  return row;
}

template <unsigned Eta>
PQ_INLINE void sample_rows(Stream<Beat>& noise, Stream<Residues>& out, uint32_t rows) {
  BitUnpacker<2 * Eta * kRowWidth> coins;
  PQ_LOOP(sample_rows)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE_OF(1, 4);
    out.write(noise_row<Eta>(coins.read(noise)));
  }
}

// A stage: the polynomials that the NTT will take.
inline void sample_operands(Stream<Beat>& noise, Stream<Residues>& operands, uint32_t count) {
  const Plan plan = pass_plan(noise, operands);
  const uint32_t rows = count * plan.operands() * kRows;
  if (plan.eta1() == 2) {
    sample_rows<2>(noise, operands, rows);
  } else {
    sample_rows<3>(noise, operands, rows);
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
