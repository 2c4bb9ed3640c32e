// What ML-DSA's three operations share (docs/ml-dsa.md): sizes, encodings and rounding. `Set` is a
// parameter set from generated/ml_dsa_types.hpp, and algorithm numbers are those of FIPS 204.
// Between stages a polynomial is kPairs beats, each with two neighbouring residues.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/ml_dsa_layout.hpp"
#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

constexpr unsigned kN = kMlDsaN;
constexpr unsigned kPairs = kN / 2;
constexpr uint32_t kQ = kMlDsaQ;
constexpr unsigned kQBits = bit_length(kQ);
constexpr unsigned kT0Bits = kMlDsaD;
constexpr unsigned kT1Bits = kQBits - kT0Bits;
constexpr uint32_t kT0Offset = 1U << (kT0Bits - 1);

constexpr unsigned kSeedBeats = 4;
constexpr unsigned kDigestBeats = 8;
constexpr unsigned kKeySeedBeats = 2 * kSeedBeats + kDigestBeats;  // rho, K and tr
constexpr unsigned kMessageBeats = beats_of<layout::MlDsaMessage>();
constexpr unsigned kMessageTextBeats = layout::kMlDsaShortMessageBytes / 8;

using Seed = Registers<Beat, kSeedBeats>;
using Digest = Registers<Beat, kDigestBeats>;

constexpr unsigned packed_beats(unsigned polynomials, unsigned bits) {
  return polynomials * kN * bits / 64;
}

constexpr unsigned padded_beats(unsigned bytes) { return layout::padded_bytes(bytes) / 8; }

// In beats. A key's length is without its padding, and a signature's with it.
template <typename Set>
struct Sizes {
  static constexpr unsigned kPublicKey = Set::kPublicKeyBytes / 8;
  static constexpr unsigned kSecretKey = Set::kSecretKeyBytes / 8;
  static constexpr unsigned kSignature = padded_beats(Set::kSignatureBytes);
  static constexpr unsigned kCommitment = Set::kCommitmentBytes / 8;
  static constexpr unsigned kResponse = packed_beats(Set::kL, Set::kZBits);
  static constexpr unsigned kHintList = kSignature - kCommitment - kResponse;
  static constexpr unsigned kHintMap = packed_beats(Set::kK, 1);
  static constexpr unsigned kCommitmentInput = kDigestBeats + packed_beats(Set::kK, Set::kHighBits);
  static constexpr unsigned kSmallSecrets = packed_beats(Set::kL + Set::kK, Set::kEtaBits);
};

template <typename Beats>
PQ_INLINE unsigned byte_at(const Beats& beats, unsigned index) {
  return beats[index / 8] >> (8 * (index % 8)) & 0xff;
}

template <typename Beats>
PQ_INLINE void send_range(const Beats& beats, unsigned first, unsigned count, Stream<Beat>& out) {
send_range:
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    out.write(beats[first + i]);
  }
}

template <typename Beats>
PQ_INLINE void load_range(Stream<Beat>& in, Beats& beats, unsigned first, unsigned count) {
load_range:
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    beats[first + i] = in.read();
  }
}

// The encodings hold offset - x for a signed x. This gives the residues of two such fields.
template <unsigned Bits>
PQ_INLINE Beat residues_of(uint64_t fields, uint32_t offset) {
  const uint32_t first = fields & low_mask(Bits);
  const uint32_t second = fields >> Bits;
  return join_halves(lift(static_cast<int32_t>(offset - first), kQ),
                     lift(static_cast<int32_t>(offset - second), kQ));
}

PQ_INLINE uint32_t half_of(Beat pair, unsigned half) {
  return pair >> (32 * half) & low_mask(kQBits);
}

PQ_INLINE int32_t centred(uint32_t residue) {
  return static_cast<int32_t>(residue > kQ / 2 ? residue - kQ : residue);
}

// Whether |value| < bound.
PQ_INLINE bool is_below(int32_t value, uint32_t bound) {
  return static_cast<uint32_t>(value) + (bound - 1) < 2 * bound - 1;
}

// Whether |z| < gamma1 - beta, given gamma1 - z.
template <typename Set>
PQ_INLINE bool is_short(uint32_t field) {
  return is_below(static_cast<int32_t>(field - Set::kGamma1), Set::kGamma1 - Set::kBeta);
}

struct Parts {
  uint32_t high;
  int32_t low;
};

// Decompose (algorithm 36). The reciprocal is exact for every 15-bit dividend.
template <typename Set>
PQ_INLINE Parts decompose(uint32_t r) {
  constexpr uint32_t kStep = 2 * Set::kGamma2;
  static_assert(kStep % 512 == 0 && kStep / 512 <= 1024, "the divisor has 10 bits");
  const Uint<18> reciprocal = (1U << 25) / (kStep / 512) + 1;
  const uint32_t quotient = Uint<7>((Uint<15>((r + Set::kGamma2 - 1) / 512) * reciprocal) >> 25);
  const bool wraps = quotient == Set::kHighParts;
  return {wraps ? 0 : quotient, static_cast<int32_t>(r - (wraps ? kQ : quotient * kStep))};
}

// MakeHint (algorithm 39): whether adding the residue `shift` changes the high part.
template <typename Set>
PQ_INLINE bool make_hint(uint32_t r, uint32_t shift) {
  return decompose<Set>(r).high != decompose<Set>(reduce_once(r + shift, kQ)).high;
}

// UseHint (algorithm 40).
template <typename Set>
PQ_INLINE uint32_t use_hint(bool hint, uint32_t r) {
  constexpr uint32_t kLast = Set::kHighParts - 1;
  const Parts parts = decompose<Set>(r);
  const uint32_t above = parts.high == kLast ? 0 : parts.high + 1;
  const uint32_t below = parts.high == 0 ? kLast : parts.high - 1;
  return !hint ? parts.high : parts.low > 0 ? above : below;
}

// Reads an MlDsaShared.
PQ_INLINE bool read_key_per_item(Stream<Beat>& in) {
  const bool key_per_item = low_half(in.read()) != 0;
  skip_beats(in, beats_of<layout::MlDsaShared>() - 1);
  return key_per_item;
}

// Reads an MlDsaMessage, and gives its coins and mu.
template <unsigned Capacity>
PQ_INLINE void digest_message(Stream<Beat>& message, const Digest& key_digest,
                              HashBuffer<Capacity>& hash, Seed& coins, Digest& mu) {
  const Beat header = message.read();
  const unsigned length = smaller(low_half(header), layout::kMlDsaShortMessageBytes);
  const bool is_mu = high_half(header) != 0;
  skip_beats(message, kMessageBeats - kMessageTextBeats - kSeedBeats - 1);
  read_beats(message, coins);
  hash.put(0, key_digest);
  hash.load(message, kDigestBeats, kMessageTextBeats);
  if (!is_mu) hash.shake256(8 * kDigestBeats + length, kDigestBeats);
  hash.take(is_mu ? kDigestBeats : 0, mu);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
