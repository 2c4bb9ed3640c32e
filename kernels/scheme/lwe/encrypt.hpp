// Standard LWE encryption (docs/lwe.md): c = e1 * [A | P] + (e2, e3 + the encoded message).
#pragma once

#include "kernels/scheme/lwe/generator.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// `drawn` gets the rows of [A | P], and then e1, e2 and e3 of each item.
template <typename Set, typename Sampler>
void draw_errors(Stream<Beat>& in, Stream<Quad>& drawn, Stream<Beat>& messages, uint32_t count) {
  constexpr unsigned kRowQuads = Set::kN / 4;
  Generator<Set, Sampler> generator;
  generator.load(in);
  Seed seed;
  read_beats(in, seed);
  skip_beats(in, kSeedPaddingBeats);
  PQ_LOOP(draw_errors)
  for (uint64_t turn = 0; turn < uint64_t{Set::kN} + count; ++turn) {
    const bool loads_key = turn < Set::kN;
    Draw draw{layout::kLweTagA, static_cast<unsigned>(turn), kRowQuads};
    if (!loads_key) {
      read_beats(in, seed);
      copy_beats(in, messages, kBlockBeats);
      skip_beats(in, beats_of<layout::LweEncryptInput>() - kSeedBeats - kBlockBeats);
      draw = {layout::kLweTagErrors, 0, 2 * kRowQuads + kBlockQuads};
    }
    generator.run(draw, seed, drawn);
    // A second `if` would let the compiler copy run() into both arms, Keccak core and all.
    unpack_quads(in, drawn, loads_key ? kBlockQuads : 0);
  }
}

template <typename Set>
void deal_errors(Stream<Quad>& drawn, Stream<Quad>& operands, Stream<Quad>& addends,
                 uint32_t count) {
  deal_quads<Set>(drawn, operands, addends, Set::kN + layout::kLweBlockBits, count);
}

template <typename Set, unsigned Lanes>
void multiply_by_public_key(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  using Multiplier =
      MatrixMultiplier<Set::kN, Set::kN + layout::kLweBlockBits, Lanes, kQuadFieldBits, kNoiseBits>;
  multiply_vectors<Multiplier>(operands, products, count);
}

// Each of the four lowest bits, times q / 2.
PQ_INLINE Quad encode_bits(Beat bits) {
  return respace_fields<1, 1, kQuadFieldBits>(bits) << (kQuadFieldBits - 1);
}

template <typename Set>
void write_ciphertexts(Stream<Quad>& products, Stream<Quad>& addends, Stream<Beat>& messages,
                       Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kRowQuads = Set::kN / 4;
  PQ_LOOP(write_ciphertexts)
  for (uint32_t item = 0; item < count; ++item) {
    Registers<Beat, kBlockBeats> message;
    read_beats(messages, message);
    BitPacker<kQuadBits> packer;
    PQ_LOOP(add_errors)
    for (unsigned i = 0; i < kRowQuads + kBlockQuads; ++i) {
      PQ_PIPELINE;
      const Quad product = products.read();
      const Quad noisy = add_quads(product, addends.read());
      const unsigned bit = 4 * (i - kRowQuads) % layout::kLweBlockBits;
      const Quad encoded = encode_bits(message.get(bit / 64) >> (bit % 64));
      packer.write(out, add_quads(noisy, i < kRowQuads ? 0 : encoded));
    }
    write_zeros(out, ciphertext_padding_beats(Set::kN));
  }
}

template <typename Set, unsigned Lanes, typename Sampler = CdtSampler<Set> >
void encrypt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Quad, 16> drawn("drawn");
  Stream<Quad, Set::kN / 4> operands("operands");
  Stream<Quad, 2 * (Set::kN / 4 + kBlockQuads)> addends("addends");
  Stream<Beat, 4 * kBlockBeats> messages("messages");
  Stream<Quad, 16> products("products");
  PQ_STAGE(draw_errors<Set, Sampler>(in, drawn, messages, count));
  PQ_STAGE(deal_errors<Set>(drawn, operands, addends, count));
  PQ_STAGE(multiply_by_public_key<Set, Lanes>(operands, products, count));
  PQ_STAGE(write_ciphertexts<Set>(products, addends, messages, out, count));
  PQ_JOIN();
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
