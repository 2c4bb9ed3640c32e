#include "host/model/ml_dsa/simd/ml_dsa.hpp"

#include "host/model/simd/sparse.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::ml_dsa {
namespace {

constexpr uint32_t kCandidateMask = (1u << 23) - 1;

template <size_t parity>
struct AlternateLanes {
  static constexpr uint32_t of(size_t lane) {
    return (lane & 2 ? kLanes32 : 0) + (lane & ~size_t{3}) + lane % 2 * 2 + parity;
  }
};

// From two vectors that overlap by half, the words of each group's four candidates.
template <size_t parity>
struct WordsOfFours {
  static constexpr uint32_t of(size_t lane) {
    const size_t word = lane / 4 * 6 + 3 * parity + smaller(lane % 4, 2);
    return word < kLanes32 ? word : word + kLanes32 / 2;
  }
};

// The first or the last four of every eight candidates, at the front of a group.
template <size_t parity>
PQACCEL_INLINE U16 load_fours(const uint8_t* from) {
  if constexpr (kVectorBytes < 64) return load_groups(from + 12 * parity, 24);
  return U16(shuffled<WordsOfFours<parity>>(load<U32>(from), load<U32>(from + kVectorBytes / 2)));
}

// 2 * kLanes32 candidates of three bytes, in the order of ntt.hpp. It reads 4 bytes past them.
PQACCEL_INLINE void read_candidates(const uint8_t* from, U32& even, U32& odd) {
#if PQACCEL_VECTOR_BYTES > 16
  const U16 index = U16(lane_numbers() % 4 * 0x03030303 + 0x03020100);
  const U32 first = U32(pick_bytes(load_fours<0>(from), index)) & kCandidateMask;
  const U32 second = U32(pick_bytes(load_fours<1>(from), index)) & kCandidateMask;
#else
  const auto at = [from](size_t i) { return load<uint32_t>(from + 3 * i); };
  const U32 first = U32{at(0), at(1), at(2), at(3)} & kCandidateMask;
  const U32 second = U32{at(4), at(5), at(6), at(7)} & kCandidateMask;
#endif
  even = shuffled<AlternateLanes<0>>(first, second);
  odd = shuffled<AlternateLanes<1>>(first, second);
}

PQACCEL_INLINE U32 widened(const uint8_t* small) {
  return load_widened(reinterpret_cast<const int8_t*>(small));
}

// Decompose (algorithm 36), by a reciprocal. 512 divides 2 * gamma2, and what is left of the
// dividend times what is left of the divisor is below 2^25, so the quotient is exact.
class Decomposer {
 public:
  explicit Decomposer(const MlDsaSet& set)
      : gamma2_(set.gamma2), high_parts_(set.high_parts), reciprocal_(set.reciprocal) {}

  PQACCEL_INLINE U32 split(U32 w, U32& low) const {
    const U32 high = ((w + (gamma2_ - 1)) >> 9) * reciprocal_ >> 25;
    const U32 wraps = U32(high == high_parts_);
    low = w - high * (2 * gamma2_) + wraps;
    return high & ~wraps;
  }

 private:
  uint32_t gamma2_, high_parts_, reciprocal_;
};

// RejNTTPoly (algorithm 30), a run of candidates at a time. One is rejected in 1,023; those before
// it in its run then move up to cover it.
size_t keep_residues(Draw& draw, uint8_t* stream, size_t bytes) {
  constexpr size_t kRun = 2 * kLanes32, kRunBytes = 3 * kRun;
  auto* const values = static_cast<uint32_t*>(draw.target);
  uint8_t *at = stream, *const end = stream + bytes;
  size_t filled = draw.filled;
  while (filled < kN && at + kRunBytes <= end) {
    U32 even, odd;
    read_candidates(at, even, odd);
    if (any_negative((kQ - 1 - even) | (kQ - 1 - odd))) {
      size_t kept = 0;
      while ((load<uint32_t>(at + kept) & kCandidateMask) < kQ) kept += 3;
      std::memmove(at + 3, at, kept);
      at += 3;
      continue;
    }
    store(values + filled, even);
    store(values + filled + kLanes32, odd);
    filled += kRun;
    at += kRunBytes;
  }
  draw.filled = filled;
  return filled == kN ? Sampler::kEnough : end - at;
}

constexpr Sampler kEntries{keep_residues, 5};

}  // namespace

void sample_row(HashQueue& queue, const MlDsaSet& set, const uint8_t* rho, size_t row,
                Poly* entries) {
  uint8_t seed[kSeedBytes];
  std::memcpy(seed, rho, kSeedBytes);
  declassify(seed, kSeedBytes);
  for (size_t column = 0; column < set.l; ++column) {
    queue.sample({kShake128, seed, kSeedBytes, row << 8 | column, 2}, kEntries, entries[column]);
  }
}

void MuInput::queue_hash(HashQueue& queue, const uint8_t* key_digest,
                         const layout::MlDsaMessage& message, uint8_t* mu) {
  if (message.is_digest != 0) {
    std::memcpy(mu, message.bytes, kDigestBytes);
    return;
  }
  const size_t length = smaller(message.length, sizeof message.bytes);
  std::memcpy(bytes, key_digest, kDigestBytes);
  std::memcpy(bytes + kDigestBytes, message.bytes, length);
  queue.hash({kShake256, bytes, kDigestBytes + length}, mu, kDigestBytes);
}

// `filled` is the next term, or zero before the first block, which starts with the signs.
size_t Challenge::take(Draw& draw, uint8_t* block, size_t bytes) {
  auto& c = *static_cast<Challenge*>(draw.target);
  const size_t tau = draw.parameter;
  size_t term = draw.filled, at = 0;
  declassify(block, bytes);
  if (term == 0) {
    c.signs_ = load<uint64_t>(block);
    std::memset(c.term_at_, 0, sizeof c.term_at_);
    term = 1;
    at = sizeof c.signs_;
  }
  for (; term <= tau && at < bytes; ++at) {
    const size_t free = kN - 1 - tau + term, drawn = block[at];
    if (drawn > free) continue;
    const uint8_t moved = c.term_at_[free] = c.term_at_[drawn];
    c.degrees_[moved] = static_cast<uint8_t>(free);
    c.term_at_[drawn] = static_cast<uint8_t>(term);
    c.degrees_[term++] = static_cast<uint8_t>(drawn);
  }
  draw.filled = term;
  if (term <= tau) return 0;
  for (size_t i = 0; i < tau; ++i) {
    c.starts_[i] = window_start(kN, c.degrees_[1 + i], c.signs_ >> i & 1);
  }
  return Sampler::kEnough;
}

void challenge_spectrum(const MlDsaPlan& plan, const uint32_t* starts, uint32_t* c) {
  for (size_t i = 0; i < kN; i += kLanes32) store(c + i, splat(kZero));
  for (size_t i = 0; i < plan.set.tau; ++i) {
    c[(2 * kN - starts[i]) % kN] = starts[i] > kN ? kZero + 1 : kZero - 1;
  }
  scaled_spectrum(plan, c);
}

void spectrum_of_fields(const MlDsaPlan& plan, const uint8_t* packed, unsigned bits,
                        uint32_t offset, uint32_t* out) {
  const FieldReader fields(packed, bits);
  for (size_t i = 0; i < kN; i += kLanes32) store(out + i, kZero + offset - fields.at(i));
  scaled_spectrum(plan, out);
}

void scaled_spectrum(const MlDsaPlan& plan, uint32_t* poly) {
  const Factor scale = plan.scale;
  unreduced_forward_ntt(*plan.ntt, poly);
  for (size_t i = 0; i < kN; i += kLanes32) {
    store(poly + i, multiply(load<U32>(poly + i), scale, splat(kQ)));
  }
}

// A sum is below (7q + 38q) * 2q, far under the 2^32 * q that one Montgomery reduction takes.
void multiply_row(const MlDsaPlan& plan, const Poly* row, const Poly* vector, size_t columns,
                  uint32_t* out) {
  const U32 q = splat(kQ), q_inverse = splat(plan.ntt->q_inverse);
  const auto cancel_low_half = [&](U64 sum) {
    return sum - multiply_even(U32(multiply_even(U32(sum), q_inverse)), q);
  };
  constexpr size_t kVectors = 4;
  for (size_t first = 0; first < kN; first += kVectors * kLanes32) {
    U64 even[kVectors] = {}, odd[kVectors] = {};
    for (size_t j = 0; j < columns; ++j) {
      PQACCEL_UNROLL
      for (size_t i = 0; i < kVectors; ++i) {
        const size_t at = first + i * kLanes32;
        const U32 a = load<U32>(row[j] + at), b = load<U32>(vector[j] + at);
        even[i] += multiply_even(a, b);
        odd[i] += multiply_even(odd_lanes(a), odd_lanes(b));
      }
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < kVectors; ++i) {
      store(out + first + i * kLanes32,
            q + high_halves(cancel_low_half(even[i]), cancel_low_half(odd[i])));
    }
  }
  static_assert(uint64_t{2 * kN} * kQ <= UINT32_MAX);
  unreduced_inverse_ntt(*plan.ntt, out);
}

// Four neighbours are joined first, since pack_bits is slow on narrow fields.
void pack_bytes(BytePoly* fields, size_t polys, unsigned bits, uint8_t* out) {
  auto* bytes = reinterpret_cast<uint8_t*>(fields);
  for (size_t i = 0; i < polys * kN; i += kVectorBytes) {
    const U32 fours = load<U32>(bytes + i);
    const U32 pairs = (fours & 0x00ff00ff) | (fours >> 8 & 0x00ff00ff) << bits;
    store(bytes + i, (pairs & 0xffff) | (pairs >> 16) << 2 * bits);
  }
  pack_bits(reinterpret_cast<const uint32_t*>(bytes), polys * kN / 4, 4 * bits, out);
}

void decompose(const MlDsaSet& set, uint32_t* w, uint8_t* high) {
  const Decomposer decomposer(set);
  for (size_t i = 0; i < kN; i += kLanes32) {
    U32 low;
    store_bytes(high + i, decomposer.split(load<U32>(w + i), low));
    store(w + i, low);
  }
}

// The high part stays while the low one is in (-gamma2, gamma2]. High part 0 also has -gamma2.
void make_hints(const MlDsaSet& set, const uint32_t* shifted_low, const uint8_t* high,
                uint8_t* hints) {
  const uint32_t gamma2 = set.gamma2;
  for (size_t i = 0; i < kN; i += kLanes32) {
    const U32 low = load<U32>(shifted_low + i), has_high = U32(widened(high + i) != 0);
    store_bytes(hints + i, ((gamma2 - low) | (gamma2 + low + has_high)) >> 31);
  }
}

// UseHint (algorithm 40).
void use_hints(const MlDsaSet& set, const uint32_t* w, const uint8_t* hints, uint8_t* high) {
  const Decomposer decomposer(set);
  const U32 parts = splat(set.high_parts);
  for (size_t i = 0; i < kN; i += kLanes32) {
    U32 low;
    const U32 rounded = decomposer.split(load<U32>(w + i), low);
    const U32 step = select(U32(I32(low) > 0), splat(1), parts - 1);
    store_bytes(high + i, reduce_once(rounded + (step & -widened(hints + i)), parts));
  }
}

}  // namespace PQACCEL_UNIT::ml_dsa

namespace dsa = PQACCEL_UNIT::ml_dsa;
const MlDsaRoutines MlDsaRoutines::PQACCEL_UNIT{dsa::prepare_sign,   dsa::prepare_sign_checking,
                                                dsa::prepare_verify, dsa::keygen,
                                                dsa::sign,           dsa::verify,
                                                dsa::rebuild_keys,   dsa::decompose,
                                                dsa::make_hints,     dsa::use_hints};

}  // namespace pqaccel::model
