// What every form of Ring-TESLA's three operations shares (docs/ring-tesla.md). `Set` is a
// parameter set from generated/tesla_types.hpp.
#pragma once

#include "kernels/arith/comba.hpp"
#include "kernels/hls/row.hpp"
#include "kernels/interface/tesla_layout.hpp"
#include "kernels/io/polynomial_rows.hpp"
#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

constexpr unsigned kN = layout::kTeslaN;
constexpr unsigned kPairs = kN / 2;

constexpr unsigned kSeedBeats = 4;
constexpr unsigned kDigestBeats = 8;
constexpr unsigned kRingBeats = beats_of<layout::TeslaRing>();
constexpr unsigned kMessageBeats = beats_of<layout::TeslaMessage>();
constexpr unsigned kTextBeats = layout::kTeslaShortMessageBytes / 8;
constexpr unsigned kResponseFieldBeats = kN * layout::kTeslaMaxMaskBits / 64;
constexpr unsigned kSignatureBeats = kResponseFieldBeats + kSeedBeats;
constexpr unsigned kHighPartBeats = kN / 8;

// The inputs of the hashes, each with its domain.
constexpr unsigned kSeededBytes = 8 * (1 + kSeedBeats);  // and for a message, its text
constexpr unsigned kMaskSeedInputBytes = 8 * (1 + 2 * kSeedBeats + kDigestBeats);
constexpr unsigned kCommitmentInputBytes = 8 * (1 + kDigestBeats + kHighPartBeats);

using Seed = Registers<Beat, kSeedBeats>;
using RingRows = PolynomialRows<kN, 2, 32>;    // a1 and a2, or t1 and t2
using SecretRows = PolynomialRows<kN, 3, 16>;  // s, e1 and e2

// Two neighbouring coefficients: as residues, and as the fields y + B of a mask or a response.
template <typename Set>
using Pair = Row<Set::kQBits, 2>;
template <typename Set>
using FieldPair = Row<Set::kZBits, 2>;

template <typename Set>
using CombaModulus = FixedModulus<Set::kQ, 2 * Set::kQBits + log2_ceil(kN)>;

template <typename Set>
constexpr unsigned response_beats() {
  return kN * Set::kZBits / 64;
}

template <typename Set>
constexpr Beat domain(layout::TeslaTag tag, uint32_t index = 0) {
  return layout::tesla_domain(tag, index, Set::kQ);
}

template <typename Set>
PQ_INLINE Pair<Set> pair_of(uint32_t even, uint32_t odd) {
  Pair<Set> pair = Pair<Set>::zero();
  pair.put(0, even);
  pair.put(1, odd);
  return pair;
}

// y mod q, given y + B.
template <typename Set>
PQ_INLINE uint32_t residue_of(uint32_t field) {
  return lift(static_cast<int32_t>(field - Set::kB), Set::kQ);
}

// Whether |z| <= B - U, given z + B.
template <typename Set>
PQ_INLINE bool is_short(uint32_t field) {
  return field - Set::kU <= 2 * (Set::kB - Set::kU);
}

// Whether w = v - ec keeps its high part under any error of at most L.
template <typename Set>
PQ_INLINE bool is_well_rounded(uint32_t v, int32_t ec) {
  const uint32_t w = reduce_once(lift(static_cast<int32_t>(v) - ec, Set::kQ), Set::kQ);
  const uint32_t low = w & low_mask(Set::kD);
  return all_of(low - Set::kL < (1U << Set::kD) - 2 * Set::kL, w < Set::kQ - Set::kL);
}

// Step 7 of signing for one coefficient, given y + B and z + B.
template <typename Set>
PQ_INLINE bool is_safe(uint32_t mask, uint32_t response, uint32_t v1, int32_t e1c, uint32_t v2,
                       int32_t e2c) {
  return all_of(mask != low_mask(Set::kZBits), is_short<Set>(response),
                is_well_rounded<Set>(v1, e1c), is_well_rounded<Set>(v2, e2c));
}

template <typename Set>
PQ_INLINE uint32_t high_parts(uint32_t v1, uint32_t v2) {
  return (v1 >> Set::kD) | (v2 >> Set::kD) << 4;
}

// The first beat of a TeslaMessage.
struct MessageHeader {
  Beat beat;

  PQ_INLINE bool is_digest() const { return high_half(beat) != 0; }
  PQ_INLINE unsigned text_bytes() const {
    return is_digest() ? 8 * kDigestBeats
                       : smaller(low_half(beat), layout::kTeslaShortMessageBytes);
  }
};

constexpr unsigned kHeaderBeats = kMessageBeats - kTextBeats - kSeedBeats;

// Reads a message's text, and writes the whole input of its digest's hash, or else the digest that
// it holds.
template <typename Set>
PQ_INLINE void forward_text(MessageHeader header, const Seed& key_digest, Stream<Beat>& text,
                            Stream<Beat>& out) {
  if (!header.is_digest()) {
    out.write(domain<Set>(layout::kTeslaTagMessage));
    write_beats(out, key_digest);
  }
  PQ_LOOP(forward_text)
  for (unsigned i = 0; i != kTextBeats; ++i) {
    PQ_PIPELINE;
    const Beat beat = text.read();
    write_if(8 * i < header.text_bytes(), out, beat);
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
