// Standard LWE decryption (docs/lwe.md): the message is c1 * R2 + c2, decoded.
#pragma once

#include "kernels/scheme/lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// Sends R2 and each c1 to `operands`, and each c2 to `addends`.
template <typename Set>
void split_ciphertexts(Stream<Beat>& in, Stream<Quad>& operands, Stream<Quad>& addends,
                       uint32_t count) {
  unpack_quads(in, operands, Set::kN * kBlockQuads);
  PQ_LOOP(split_ciphertexts)
  for (uint32_t item = 0; item != count; ++item) {
    unpack_quads(in, operands, Set::kN / 4);
    unpack_quads(in, addends, kBlockQuads);
    skip_beats(in, ciphertext_padding_beats(Set::kN));
  }
}

template <typename Set, unsigned Lanes>
void multiply_by_secret_key(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  multiply_vectors<SecretMultiplier<Set, Lanes> >(operands, products, count);
}

// Four bits, each set if q / 4 <= w < 3q / 4: that is, if w's top two bits differ.
PQ_INLINE Beat decode_bits(Quad w) {
  Beat bits = 0;
  PQ_UNROLLED for (unsigned lane = 0; lane < 4; ++lane) {
    bits |= Beat{(w[lane] ^ w[lane] << 1) >> (kQuadFieldBits - 1) & 1} << lane;
  }
  return bits;
}

inline void write_blocks(Stream<Quad>& products, Stream<Quad>& addends, Stream<Beat>& out,
                         uint32_t count) {
  PQ_LOOP(write_blocks)
  for (uint32_t item = 0; item != count; ++item) {
    BitPacker<4> packer;
    PQ_LOOP(decode_block)
    for (unsigned i = 0; i != kBlockQuads; ++i) {
      PQ_PIPELINE_OF(1, 4);
      packer.write(out, decode_bits(add_quads(products.read(), addends.read())));
    }
    write_zeros(out, beats_of<layout::LweBlock>() - kBlockBeats);
  }
}

template <typename Set, unsigned Lanes>
void decrypt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Quad, Set::kN / 4> operands("operands");
  Stream<Quad, 2 * kBlockQuads> addends("addends");
  Stream<Quad, 16> products("products");
  PQ_STAGE(split_ciphertexts<Set>(in, operands, addends, count));
  PQ_STAGE(multiply_by_secret_key<Set, Lanes>(operands, products, count));
  PQ_STAGE(write_blocks(products, addends, out, count));
  PQ_JOIN();
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
