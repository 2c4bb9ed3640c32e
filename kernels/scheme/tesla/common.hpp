// What Ring-TESLA's three operations share (docs/ring-tesla.md). `Set` is a parameter set from
// generated/tesla_types.hpp, and `Lanes` the number of Comba multipliers.
#pragma once

#include "kernels/arith/comba.hpp"
#include "kernels/interface/tesla_layout.hpp"
#include "kernels/io/polynomial_rows.hpp"
#include "kernels/prng/hash_buffer.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

constexpr unsigned kN = layout::kTeslaN;

// Enough lanes that the product by the challenge takes about half as long as the Comba product.
constexpr unsigned sparse_lanes(unsigned omega, unsigned lanes) {
  return divide_up(omega * lanes, kN);
}

// Messages that the signing kernel works on together.
constexpr unsigned sign_group(unsigned lanes) { return lanes < 16 ? 4 * lanes : 64; }

constexpr unsigned kSeedBeats = 4;
constexpr unsigned kDigestBeats = 8;
constexpr unsigned kMessageBeats = beats_of<layout::TeslaMessage>();
constexpr unsigned kMessageTextBeats = layout::kTeslaShortMessageBytes / 8;
constexpr unsigned kResponseFieldBeats = kN * layout::kTeslaMaxMaskBits / 64;

// The commitment hashes a domain, the message digest, and a byte for each coefficient.
constexpr unsigned kHighPartsAt = 1 + kDigestBeats;
constexpr unsigned kCommitmentInputBeats = kHighPartsAt + kN / 8;

using Seed = Registers<Beat, kSeedBeats>;
using Digest = Registers<Beat, kDigestBeats>;
using RingRows = PolynomialRows<kN, 2, 32>;    // a1 and a2, or t1 and t2
using SecretRows = PolynomialRows<kN, 3, 16>;  // s, e1 and e2

template <typename Set>
using Modulus = FixedModulus<Set::kQ, 2 * Set::kQBits + log2_ceil(kN)>;

template <typename Set>
constexpr unsigned response_beats() {
  return kN * Set::kZBits / 64;
}

template <typename Set>
constexpr Beat domain(layout::TeslaTag tag, uint32_t index = 0) {
  return layout::tesla_domain(tag, index, Set::kQ);
}

// Two packed fields of a mask or a response, as the beat of residues that the multiplier takes.
template <typename Set>
PQ_INLINE Beat centred_pair(uint64_t fields) {
  const uint32_t first = fields & low_mask(Set::kZBits);
  const uint32_t second = fields >> Set::kZBits;
  return join_halves(lift(static_cast<int32_t>(first - Set::kB), Set::kQ),
                     lift(static_cast<int32_t>(second - Set::kB), Set::kQ));
}

// Whether |z| <= B - U, given z + B.
template <typename Set>
PQ_INLINE bool is_short(uint32_t field) {
  return field - Set::kU <= 2 * (Set::kB - Set::kU);
}

template <typename Set>
PQ_INLINE uint32_t high_parts(uint32_t v1, uint32_t v2) {
  return (v1 >> Set::kD) | (v2 >> Set::kD) << 4;
}

// Reads a TeslaMessage, and gives its coins and its digest.
template <typename Set, unsigned Capacity>
PQ_INLINE void digest_message(Stream<Beat>& message, const Seed& key_digest,
                              HashBuffer<Capacity>& hash, Seed& coins, Digest& digest) {
  constexpr unsigned kTextAt = 1 + kSeedBeats;
  const Beat header = message.read();
  skip_beats(message, kMessageBeats - kMessageTextBeats - kSeedBeats - 1);
  read_beats(message, coins);
  hash.store(0, domain<Set>(layout::kTeslaTagMessage));
  hash.put(1, key_digest);
  hash.load(message, kTextAt, kMessageTextBeats);
  const bool is_digest = high_half(header) != 0;
  const unsigned length = smaller(low_half(header), layout::kTeslaShortMessageBytes);
  if (!is_digest) hash.shake256(8 * kTextAt + length, kDigestBeats);
  hash.take(is_digest ? kTextAt : 0, digest);
}

// A stage. Reads the columns of a1 and a2, then for each operand b, two coefficients to a beat,
// writes the columns of a1 * b and a2 * b.
template <typename Set, unsigned Lanes>
void multiply_by_ring(Stream<Beat>& ring, Stream<Beat>& operands, Stream<Beat>& products,
                      uint32_t count) {
  Comba<Modulus<Set>, kN, Lanes, 2> comba;
  PQ_LOOP(load_ring)
  for (unsigned i = 0; i < kN; ++i) {
    PQ_PIPELINE;
    comba.store_a(i, ring.read());
  }
  PQ_LOOP(ring_products)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(load_operand)
    for (unsigned i = 0; i < kN / 2; ++i) {
      PQ_PIPELINE;
      comba.store_b(i, operands.read());
    }
    comba.multiply(kN, Modulus<Set>(), products);
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
