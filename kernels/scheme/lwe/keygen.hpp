// Standard LWE key generation (docs/lwe.md): P = R1 - A * R2, a row at a time. Only R2 is stored.
#pragma once

#include "kernels/scheme/lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// A key's draws in order: A's seed, the n rows of R2, and then each row of A with its row of R1.
PQ_INLINE Draw key_draw(unsigned turn, unsigned n) {
  if (turn == 0) return {layout::kLweTagMatrixSeed, 0, 0};
  if (turn <= n) return {layout::kLweTagR2, turn - 1, kBlockQuads};
  const unsigned late = turn - 1 - n;
  if (late % 2 == 0) return {layout::kLweTagA, late / 2, n / 4};
  return {layout::kLweTagR1, late / 2, kBlockQuads};
}

// Hashes a domain and one of a key's two seeds. It catches A's seed as that leaves the sponge,
// which is long before the first row of A.
struct KeyPort {
  PQ_INLINE KeyPort() { matrix_seed.fill(0); }

  PQ_INLINE Beat read(bool /*wanted*/, unsigned index, Stream<Beat>& /*words*/,
                      Stream<Beat>& /*matrix_seeds*/) const {
    const unsigned at = (index - 1) % kSeedBeats;
    const Beat of_matrix = matrix_seed.get(at), of_secret = secret_key.get(at);
    return index == 0 ? domain : draws_matrix ? of_matrix : of_secret;
  }

  PQ_INLINE void write(bool valid, unsigned index, unsigned tag, Beat beat, Stream<Beat>& words,
                       Stream<Beat>& matrix_seeds) {
    const bool is_seed = all_of(valid, tag == layout::kLweTagMatrixSeed);
    write_if(is_seed, matrix_seeds, beat);
    write_if(all_of(valid, !is_seed), words, beat);
    matrix_seed.set(is_seed ? index : kSeedBeats, beat);
  }

  Seed secret_key;
  Registers<Beat, kSeedBeats + 1> matrix_seed;  // the last is a spare
  Beat domain = 0;
  bool draws_matrix = false;
};

template <typename Set, typename Sampler>
void hash_keys(Stream<Beat>& in, Stream<Beat>& orders, Stream<Beat>& words,
               Stream<Beat>& matrix_seeds, uint32_t count) {
  copy_beats(in, orders, Sampler::kTableBeats);
  skip_beats(in, kWordBeats);
  Sponge<kShake256RateBeats> sponge;
  KeyPort port;
  HashBlocks blocks;
  PQ_LOOP(hash_keys)
  for (uint32_t item = 0; item != count; ++item) {
    read_beats(in, port.secret_key);
    skip_beats(in, kSeedPaddingBeats);
    unsigned turn = 0;
    PQ_LOOP(hash_key)
    while (turn <= 3 * Set::kN || sponge.holds_output()) {
      if (all_of(blocks.ended(), turn <= 3 * Set::kN)) {
        const Draw draw = key_draw(turn, Set::kN);
        if (turn != 0) orders.write(order_of(draw));
        blocks.start(job_of(turn == 0 ? kSeedBeats : hash_beats<Sampler>(draw)), draw.tag);
        port.domain = domain_of<Set>(draw);
        port.draws_matrix = draw.tag == layout::kLweTagA;
        ++turn;
      }
      sponge.turn(blocks.next(), port, words, matrix_seeds);
    }
  }
  orders.write(kEndOfOrders);
}

// `operands` gets each key's R2 and the rows of its A, and `addends` the rows of its R1.
template <typename Set>
void deal_keys(Stream<Quad>& drawn, Stream<Quad>& operands, Stream<Quad>& addends, uint32_t count) {
  PQ_LOOP(deal_keys)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(drawn, operands, Set::kN * kBlockQuads);
    deal_vectors<Set>(drawn, operands, addends, kBlockQuads, Set::kN);
  }
}

template <typename Set, unsigned Lanes>
void multiply_by_new_keys(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  PQ_LOOP(multiply_by_new_keys)
  for (uint32_t item = 0; item != count; ++item) {
    multiply_vectors<SecretMultiplier<Set, Lanes> >(operands, products, Set::kN);
  }
}

template <typename Set>
void write_public_keys(Stream<Quad>& products, Stream<Quad>& addends, Stream<Beat>& matrix_seeds,
                       Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(write_public_keys)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(matrix_seeds, out, kSeedBeats);
    write_zeros(out, kSeedPaddingBeats);
    BitPacker<kQuadBits> packer;
    PQ_LOOP(subtract_products)
    for (unsigned i = 0; i != Set::kN * kBlockQuads; ++i) {
      PQ_PIPELINE_OF(1, 4);
      packer.write(out, subtract_quads(addends.read(), products.read()).packed);
    }
  }
}

template <typename Set, unsigned Lanes, typename Sampler = CdtSampler<Set> >
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> orders("orders");
  Stream<Beat, 32> words("words");
  Stream<Quad, 32> drawn("drawn");
  Stream<Quad, Set::kN / 4> operands("operands");
  Stream<Quad, 2 * kBlockQuads> addends("addends");
  Stream<Beat, 2 * kSeedBeats> matrix_seeds("matrix_seeds");
  Stream<Quad, kBlockQuads> products("products");
  PQ_STAGE(hash_keys<Set, Sampler>(in, orders, words, matrix_seeds, count));
  PQ_STAGE(sample_draws<Sampler>(orders, words, drawn));
  PQ_STAGE(deal_keys<Set>(drawn, operands, addends, count));
  PQ_STAGE(multiply_by_new_keys<Set, Lanes>(operands, products, count));
  PQ_STAGE(write_public_keys<Set>(products, addends, matrix_seeds, out, count));
  PQ_JOIN();
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
