// Standard LWE key generation (docs/lwe.md): P = R1 - A * R2, a row at a time. Only R2 is stored.
#pragma once

#include "kernels/scheme/lwe/generator.hpp"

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

template <typename Set, typename Sampler>
void draw_keys(Stream<Beat>& in, Stream<Quad>& drawn, Stream<Beat>& matrix_seeds, uint32_t count) {
  Generator<Set, Sampler> generator;
  generator.load(in);
  skip_beats(in, kWordBeats);
  PQ_LOOP(draw_keys)
  for (uint32_t item = 0; item < count; ++item) {
    Seed secret_seed;
    read_beats(in, secret_seed);
    skip_beats(in, kSeedPaddingBeats);
    Seed matrix_seed;
    matrix_seed.fill(0);
    PQ_LOOP(draw_key)
    for (unsigned turn = 0; turn <= 3 * Set::kN; ++turn) {
      const Draw draw = key_draw(turn, Set::kN);
      Seed seed;
      PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
        PQ_HLS(UNROLL);
        seed[i] = draw.tag == layout::kLweTagA ? matrix_seed[i] : secret_seed[i];
      }
      generator.run(draw, seed, drawn);
      if (draw.tag == layout::kLweTagMatrixSeed) {
        generator.take_seed(matrix_seed);
        write_beats(matrix_seeds, matrix_seed);
      }
    }
  }
}

template <typename Set>
void deal_keys(Stream<Quad>& drawn, Stream<Quad>& operands, Stream<Quad>& addends, uint32_t count) {
  PQ_LOOP(deal_keys)
  for (uint32_t item = 0; item < count; ++item) {
    deal_quads<Set>(drawn, operands, addends, layout::kLweBlockBits, Set::kN);
  }
}

template <typename Set, unsigned Lanes>
void multiply_by_new_keys(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  PQ_LOOP(multiply_by_new_keys)
  for (uint32_t item = 0; item < count; ++item) {
    multiply_vectors<SecretMultiplier<Set, Lanes> >(operands, products, Set::kN);
  }
}

template <typename Set>
void write_public_keys(Stream<Quad>& products, Stream<Quad>& addends, Stream<Beat>& matrix_seeds,
                       Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(write_public_keys)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(matrix_seeds, out, kSeedBeats);
    write_zeros(out, kSeedPaddingBeats);
    BitPacker<kQuadBits> packer;
    PQ_LOOP(subtract_products)
    for (unsigned i = 0; i < Set::kN * kBlockQuads; ++i) {
      PQ_PIPELINE;
      packer.write(out, subtract_quads(addends.read(), products.read()));
    }
  }
}

template <typename Set, unsigned Lanes, typename Sampler = CdtSampler<Set> >
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Quad, 16> drawn("drawn");
  Stream<Quad, Set::kN / 4> operands("operands");
  Stream<Quad, 2 * kBlockQuads> addends("addends");
  Stream<Beat, 2 * kSeedBeats> matrix_seeds("matrix_seeds");
  Stream<Quad, kBlockQuads> products("products");
  PQ_STAGE(draw_keys<Set, Sampler>(in, drawn, matrix_seeds, count));
  PQ_STAGE(deal_keys<Set>(drawn, operands, addends, count));
  PQ_STAGE(multiply_by_new_keys<Set, Lanes>(operands, products, count));
  PQ_STAGE(write_public_keys<Set>(products, addends, matrix_seeds, out, count));
  PQ_JOIN();
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
