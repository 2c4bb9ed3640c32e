// What standard LWE's three operations share (docs/lwe.md). `Set` is a parameter set from
// generated/lwe_types.hpp, and `Lanes` the number of multipliers.
//
// Each operation supplies `operands` and `addends`, multiplies, and adds, in separate stages. The
// supply runs an item ahead, so those two FIFOs are the thesis's double buffer.
#pragma once

#include "kernels/arith/matrix.hpp"
#include "kernels/interface/lwe_layout.hpp"
#include "kernels/io/bit_packing.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

static_assert(layout::kLweModulusBits == kQuadFieldBits, "a quad holds four coefficients");

constexpr unsigned kSeedBeats = layout::kLweSeedBytes / 8;
constexpr unsigned kSeedPaddingBeats = beats_of<layout::LweSeed>() - kSeedBeats;
constexpr unsigned kBlockBeats = layout::kLweBlockBits / 64;
constexpr unsigned kBlockQuads = layout::kLweBlockBits / 4;
constexpr unsigned kNoiseBits = 8;  // of a signed sample

using Seed = Registers<Beat, kSeedBeats>;

constexpr unsigned ciphertext_padding_beats(unsigned n) {
  return (layout::lwe_ciphertext_record_bytes(n) - layout::lwe_ciphertext_bytes(n)) / 8;
}

// Reads `count` packed quads, which must fill whole beats.
PQ_INLINE void unpack_quads(Stream<Beat>& in, Stream<Quad>& out, unsigned count) {
  BitUnpacker<kQuadBits> quads;
  PQ_LOOP(unpack_quads)
  for (unsigned i = 0; i != count; ++i) {
    PQ_PIPELINE;
    out.write(Quad{quads.read(in)});
  }
}

// Reads a matrix and then `count` vectors, and writes their products.
template <typename Multiplier>
PQ_INLINE void multiply_vectors(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  Multiplier multiplier;
  multiplier.load_matrix(operands);
  PQ_LOOP(multiply_vectors)
  for (uint32_t item = 0; item != count; ++item) multiplier.multiply(operands, products);
}

// Holds R2, which key generation multiplies by the rows of A, and decryption by c1.
template <typename Set, unsigned Lanes>
using SecretMultiplier =
    MatrixMultiplier<Set::kN, layout::kLweBlockBits, Lanes, kNoiseBits, kQuadFieldBits>;

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel
