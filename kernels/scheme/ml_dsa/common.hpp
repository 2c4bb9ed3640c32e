// What ML-DSA's three operations share (docs/ml-dsa.md). Algorithm numbers are those of FIPS 204.
// Between stages a polynomial is kPairs beats, each with two neighbouring coefficients.
#pragma once

#include "kernels/arith/modulus.hpp"
#include "kernels/io/pair_packing.hpp"
#include "kernels/prng/hash_buffer.hpp"
#include "kernels/scheme/ml_dsa/set.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using Seed = Registers<Beat, kSeedBeats>;
using Digest = Registers<Beat, kDigestBeats>;

using SecretUnpacker = PairUnpacker<MlDsa44::kEtaBits, MlDsa65::kEtaBits>;
using SecretPacker = PairPacker<MlDsa44::kEtaBits, MlDsa65::kEtaBits>;
using ResponseUnpacker = PairUnpacker<MlDsa44::kZBits, MlDsa65::kZBits>;
using ResponsePacker = PairPacker<MlDsa44::kZBits, MlDsa65::kZBits>;
using HighPacker = PairPacker<MlDsa65::kHighBits, MlDsa44::kHighBits>;

template <typename Beats>
PQ_INLINE unsigned byte_at(const Beats& beats, unsigned index) {
  return beats[index / 8] >> (8 * (index % 8)) & 0xff;
}

PQ_INLINE uint32_t half_of(Beat pair, unsigned half) {
  return pair >> (32 * half) & low_mask(kQBits);
}

PQ_INLINE uint32_t difference(uint32_t a, uint32_t b) {
  return lift(static_cast<int32_t>(a - b), kQ);
}

// The encodings hold offset - x for a signed x. This gives the residues of two such fields.
PQ_INLINE Beat residues_of(Beat fields, uint32_t offset) {
  return join_halves(difference(offset, half_of(fields, 0)),
                     difference(offset, half_of(fields, 1)));
}

PQ_INLINE int32_t centred(uint32_t residue) {
  return static_cast<int32_t>(residue > kQ / 2 ? residue - kQ : residue);
}

// 1 if |value| >= bound, else 0.
PQ_INLINE unsigned reaches(int32_t value, uint32_t bound) {
  return ((bound - 1 - value) | (bound - 1 + value)) >> 31;
}

// 1 if |z| >= gamma1 - beta, given gamma1 - z.
PQ_INLINE unsigned is_too_long(const Set& set, uint32_t field) {
  return reaches(static_cast<int32_t>(field - set.gamma1), set.gamma1 - set.beta);
}

struct Parts {
  uint32_t high;
  int32_t low;
};

// Decompose (algorithm 36). 512 divides 2 * gamma2 and leaves under 10 bits, so the reciprocal is
// exact for every 15-bit dividend.
PQ_INLINE Parts decompose(const Set& set, uint32_t r) {
  const Uint<15> dividend = (r + set.gamma2 - 1) / 512;
  const Uint<6> quotient = (dividend * Uint<17>(set.reciprocal)) >> 25;
  const uint32_t high = quotient;
  const uint32_t multiple = quotient * Uint<19>(2 * set.gamma2);
  const bool wraps = high == set.high_parts;
  return {wraps ? 0 : high, static_cast<int32_t>(r - multiple - (wraps ? 1 : 0))};
}

// MakeHint (algorithm 39): whether adding the residue `shift` changes the high part.
PQ_INLINE bool make_hint(const Set& set, uint32_t r, uint32_t shift) {
  return decompose(set, r).high != decompose(set, reduce_once(r + shift, kQ)).high;
}

// UseHint (algorithm 40).
PQ_INLINE uint32_t use_hint(const Set& set, bool hint, uint32_t r) {
  const Parts parts = decompose(set, r);
  const uint32_t step = parts.low > 0 ? 1 : set.high_parts - 1;
  return reduce_once(parts.high + (hint ? step : 0), set.high_parts);
}

// Reads an MlDsaMessage, and gives its coins and mu.
template <unsigned Capacity>
PQ_INLINE void digest_message(Stream<Beat>& message, const Digest& key_digest,
                              HashBuffer<Capacity>& hash, Seed& coins, Digest& mu) {
  constexpr unsigned kTextBeats = layout::kMlDsaShortMessageBytes / 8;
  const Beat header = message.read();
  const unsigned length = smaller(low_half(header), layout::kMlDsaShortMessageBytes);
  const bool is_mu = high_half(header) != 0;
  skip_beats(message, kMessageBeats - kTextBeats - kSeedBeats - 1);
  read_beats(message, coins);
  hash.put(0, key_digest);
  hash.load(message, kDigestBeats, kTextBeats);
  if (!is_mu) hash.shake256(8 * kDigestBeats + length, kDigestBeats);
  hash.take(is_mu ? kDigestBeats : 0, mu);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
