// What ML-KEM's stages share (docs/ml-kem.md).
//
// A polynomial moves as 64 rows. A row is one beat: four residues in 16-bit fields. The parameter
// set is chosen at run time, so each stage first reads a mode beat, from its first stream.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/ml_kem_layout.hpp"
#include "kernels/prng/hash_buffer.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

constexpr unsigned kN = layout::kMlKemN;
constexpr unsigned kQ = layout::kMlKemQ;
constexpr unsigned kQBits = bit_length(kQ);
constexpr unsigned kMaxRank = layout::kMlKemMaxRank;
constexpr unsigned kRowWidth = 4;
constexpr unsigned kFieldBits = 64 / kRowWidth;
constexpr unsigned kRows = kN / kRowWidth;
constexpr unsigned kSeedBeats = layout::kMlKemSeedBytes / 8;
constexpr unsigned kMaxKeyBeats = layout::kMlKemLargest.ek_bytes() / 8;
constexpr unsigned kMaxCiphertextBeats = layout::kMlKemLargest.ciphertext_bytes() / 8;

using Ring = NttRing<kQ, kN, layout::kMlKemRoot, 7>;
using Forward = ForwardNtt<Ring, kRowWidth / 2>;
using Inverse = InverseNtt<Ring, kRowWidth / 2>;
using Mode = layout::MlKemMode;
using Seed = Registers<Beat, kSeedBeats>;

// Forces every field into its range.
PQ_INLINE Mode read_mode(Stream<Beat>& in) {
  const Beat beat = in.read();
  Mode mode{};
  mode.rank = (beat & 4) != 0 ? 4 : 2 + (beat & 1);
  mode.eta1 = 2 + (beat >> 8 & 1);
  mode.du = 10 + (beat >> 16 & 1);
  mode.dv = 4 + (beat >> 24 & 1);
  mode.key_per_item = beat >> 32 & 1;
  return mode;
}

PQ_INLINE Beat mode_beat(const Mode& mode) {
  return join_halves(mode.rank | mode.eta1 << 8 | mode.du << 16 | mode.dv << 24, mode.key_per_item);
}

// Whether an item's key is new. A shared key travels with the first item.
PQ_INLINE bool brings_key(const Mode& mode, uint32_t item) {
  return mode.key_per_item != 0 || item == 0;
}

PQ_INLINE uint32_t key_count(const Mode& mode, uint32_t count) {
  return mode.key_per_item != 0 ? count : smaller(count, 1);
}

// Passes over the rest of the shared block, as far as the first item's key.
PQ_INLINE void skip_to_key(Stream<Beat>& in, const Mode& mode, unsigned key_bytes, uint32_t count) {
  const unsigned unused = mode.key_per_item != 0 ? kSeedBeats : count == 0 ? key_bytes / 8 : 0;
  skip_beats(in, beats_of<Mode>() - 1 + unused);
}

PQ_INLINE unsigned padding_beats(unsigned bytes) {
  return (layout::padded_bytes(bytes) - bytes) / 8;
}

// How many polynomials an item has in some stream.
template <unsigned Vectors, unsigned Singles>
struct Polynomials {
  static PQ_INLINE unsigned in(const Mode& mode) { return Vectors * mode.rank + Singles; }
};

using Single = Polynomials<0, 1>;
using Vector = Polynomials<1, 0>;
using VectorAndSingle = Polynomials<1, 1>;
using TwoVectors = Polynomials<2, 0>;

PQ_INLINE uint32_t residue_at(Beat row, unsigned lane) {
  return row >> (kFieldBits * lane) & low_mask(kQBits);
}

PQ_INLINE Beat in_lane(uint32_t residue, unsigned lane) {
  return (residue & low_mask(kQBits)) << (kFieldBits * lane);
}

// G of FIPS 203, which gives two seeds, and H, which gives one.
template <typename Hash>
PQ_INLINE void hash_g(Hash& hash, unsigned bytes) {
  constexpr unsigned kRateBeats = 9;  // of SHA3-512
  hash.hash(kRateBeats, layout::kSha3Suffix, bytes, 2 * kSeedBeats);
}

template <typename Hash>
PQ_INLINE void hash_h(Hash& hash, unsigned bytes) {
  hash.hash(kShake256RateBeats, layout::kSha3Suffix, bytes, kSeedBeats);
}

// The end of an output record, a MlKemResult.
PQ_INLINE void write_result(Stream<Beat>& out, const Seed& secret, bool valid) {
  PQ_LOOP(write_secret)
  for (unsigned i = 0; i < kSeedBeats; ++i) {
    PQ_PIPELINE;
    out.write(valid ? secret.get(i) : 0);
  }
  out.write(valid ? layout::kOk : layout::kInvalid);
  write_zeros(out, beats_of<layout::MlKemResult>() - kSeedBeats - 1);
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
