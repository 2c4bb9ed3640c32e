#include "host/model/ml_dsa/simd/keygen.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

// spread_nibbles gives a byte to each half-byte of a word, and returns a bit for each that is below
// the limit. keep_nibbles copies those of eight whose bits are set, and counts them; it may
// write 8.
#if PQACCEL_VECTOR_BYTES > 16

PQACCEL_INLINE uint16_t spread_nibbles(const uint8_t* word, uint32_t limit, uint8_t* nibbles) {
  const __m128i bytes = _mm_loadu_si64(word);
  const __m128i spread = _mm_unpacklo_epi8(bytes, _mm_srli_epi16(bytes, 4)) & _mm_set1_epi8(15);
  store(nibbles, spread);
  return _mm_movemask_epi8(_mm_cmplt_epi8(spread, _mm_set1_epi8(static_cast<char>(limit))));
}

PQACCEL_INLINE size_t keep_nibbles(const uint8_t* nibbles, unsigned kept, int16_t* to) {
  const __m128i wide = _mm_cvtepu8_epi16(_mm_loadu_si64(nibbles));
  store(to, _mm_shuffle_epi8(wide, load<__m128i>(kCompactions.index[kept])));
  return __builtin_popcount(kept);
}

#else

PQACCEL_INLINE uint16_t spread_nibbles(const uint8_t* word, uint32_t limit, uint8_t* nibbles) {
  uint32_t below = 0;
  PQACCEL_UNROLL
  for (size_t i = 0; i < 16; ++i) {
    nibbles[i] = word[i / 2] >> 4 * (i % 2) & 15;
    below |= (nibbles[i] - limit) >> 31 << i;
  }
  return below;
}

PQACCEL_INLINE size_t keep_nibbles(const uint8_t* nibbles, unsigned kept, int16_t* to) {
  size_t count = 0;
  PQACCEL_UNROLL
  for (size_t i = 0; i < 8; ++i) {
    to[count] = nibbles[i];
    count += kept >> i & 1;
  }
  return count;
}

#endif

// For values below 15, of which 205 / 1024 gives the quotient.
void reduce_modulo_five(int16_t* values) {
  for (size_t i = 0; i < kN; i += kLanes16) {
    const U16 lanes = load<U16>(values + i);
    store(values + i, lanes - (lanes * 205 >> 10) * 5);
  }
}

// Adds s2, and applies Power2Round (algorithm 35). `low` gets the fields 2^(d-1) - t0.
void add_and_round(uint32_t eta, const int16_t* s2, uint32_t* t, uint32_t* low) {
  const U32 q = splat(kQ);
  for (size_t i = 0; i < kN; i += kLanes32) {
    const U32 sum = load<U32>(t + i) + reduce_once(q + eta - load_widened(s2 + i), q);
    const U32 raised = reduce_once(sum, q) + ((1u << (kD - 1)) - 1);
    store(t + i, raised >> kD);
    store(low + i, ~raised & ((1u << kD) - 1));
  }
}

struct LoneKeyMaker {
  alignas(64) Poly matrix[kMaxK * kMaxL];
  KeyMaker maker;
};

}  // namespace

// Appends one block's accepted half-bytes. Which were rejected says nothing about the others.
size_t KeyMaker::take(uint32_t limit, const uint8_t* block, int16_t* fields, size_t filled) {
  for (size_t word = 0; word < kBlockWords; ++word) {
    accepted_[word] = spread_nibbles(block + 8 * word, limit, nibbles_[word]);
  }
  declassify(accepted_, sizeof accepted_);
  for (size_t word = 0; word < kBlockWords && filled < kN; ++word) {
    const unsigned accepted = accepted_[word];
    filled += keep_nibbles(nibbles_[word], accepted & 0xff, fields + filled);
    filled += keep_nibbles(nibbles_[word] + 8, accepted >> 8, fields + filled);
  }
  return smaller(filled, kN);
}

// ExpandS (algorithm 33).
void KeyMaker::sample_secrets(const MlDsaSet& set, const uint8_t* seed) {
  const uint32_t limit = set.eta == 2 ? 15 : 9;
  for (size_t first = 0; first < set.l + set.k; first += kLanes64) {
    const size_t lanes = smaller(kLanes64, set.l + set.k - first);
    HashJob jobs[kLanes64]{};
    size_t filled[kLanes64] = {};
    for (size_t i = 0; i < lanes; ++i) jobs[i] = noise_[i].job(seed, first + i, blocks_[i]);
    sponges_.absorb(kShake256, jobs, lanes);
    for (size_t total = 0; total < lanes * kN;) {
      sponges_.squeeze(kShake256.rate, jobs, lanes, kShake256.rate);
      total = 0;
      for (size_t i = 0; i < lanes; ++i) {
        total += filled[i] = take(limit, blocks_[i], fields_[first + i], filled[i]);
      }
    }
  }
  for (size_t j = 0; set.eta == 2 && j < set.l + set.k; ++j) reduce_modulo_five(fields_[j]);
}

// Returns all ones if a field is out of range.
uint32_t KeyMaker::read_secrets(const MlDsaSet& set, const uint8_t* secret_key) {
  const FieldReader packed(secret_key + kSecretsAt, set.eta_bits);
  const U32 most = splat(2 * set.eta);
  U32 faults{};
  for (size_t j = 0; j < set.l + set.k; ++j) {
    for (size_t i = 0; i < kN; i += kLanes32) {
      const U32 fields = packed.at(j * kN + i);
      faults |= most - fields;
      store_bytes(narrow_[j] + i, fields);
    }
    for (size_t i = 0; i < kN; ++i) fields_[j][i] = narrow_[j][i];
  }
  return mask_if_any_negative(faults);
}

// Writes both keys from fields_, except for tr, and returns the job that does that.
HashJob KeyMaker::write_keys(const MlDsaPlan& plan, const uint8_t* rho, const uint8_t* key,
                             const KeyOrder& order) {
  const MlDsaSet& set = plan.set;
  uint8_t *out = order.out, *secret_key = out + secret_key_at(set);
  std::memcpy(out, rho, kSeedBytes);
  std::memset(out + set.public_key_bytes, 0, secret_key_at(set) - set.public_key_bytes);
  std::memcpy(secret_key, rho, kSeedBytes);
  std::memcpy(secret_key + kSeedBytes, key, kSeedBytes);
  std::memset(secret_key + set.secret_key_bytes, 0, -set.secret_key_bytes % layout::kWordBytes);
  for (size_t j = 0; j < set.l + set.k; ++j) {
    for (size_t i = 0; i < kN; ++i) narrow_[j][i] = fields_[j][i];
  }
  pack_bytes(narrow_, set.l + set.k, set.eta_bits, secret_key + kSecretsAt);

  sampler_.expand(set, rho, sponges_, order.matrix, set.l);
  const U32 eta = splat(kZero + set.eta);
  for (size_t j = 0; j < set.l; ++j) {
    for (size_t i = 0; i < kN; i += kLanes32) store(s1_[j] + i, eta - load_widened(fields_[j] + i));
    scaled_spectrum(plan, s1_[j]);
  }
  for (size_t row = 0; row < set.k; ++row) {
    multiply_row(plan, order.matrix + row * set.l, s1_, set.l, t1_[row]);
    add_and_round(set.eta, fields_[set.l + row], t1_[row], t0_[row]);
  }
  pack_bits(reinterpret_cast<const uint32_t*>(t1_), set.k * kN, kT1Bits, out + kSeedBytes);
  pack_bits(reinterpret_cast<const uint32_t*>(t0_), set.k * kN, kD,
            secret_key + kSecretsAt + packed_bytes(set.l + set.k, set.eta_bits));
  return {out, set.public_key_bytes, secret_key + kMlDsaKeyDigestAt};
}

void KeyMaker::make(const MlDsaPlan& plan, KeyOrder* orders, size_t count) {
  const MlDsaSet& set = plan.set;
  HashJob jobs[kLanes64]{};
  size_t seeded = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!orders[i].is_seed) continue;
    jobs[seeded++] = inputs_[i].job(orders[i].source, set.l << 8 | set.k, seeds_[i].rho);
  }
  sponges_.hash(kShake256, jobs, seeded, sizeof(Seeds));
  for (size_t i = 0; i < count; ++i) {
    KeyOrder& order = orders[i];
    if (order.is_seed) {
      sample_secrets(set, seeds_[i].noise);
      order.faults = 0;
      jobs[i] = write_keys(plan, seeds_[i].rho, seeds_[i].key, order);
    } else {
      order.faults = read_secrets(set, order.source);
      jobs[i] = write_keys(plan, order.source, order.source + kSeedBytes, order);
    }
  }
  sponges_.hash(kShake256, jobs, count, kDigestBytes);
}

void keygen(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t total) {
  const Scratch<LoneKeyMaker> work;
  for (size_t first = 0; first < total; first += kLanes64) {
    const size_t count = smaller(kLanes64, total - first);
    KeyOrder orders[kLanes64];
    for (size_t i = 0; i < count; ++i, out += plan.records.out_bytes) {
      orders[i] = {in[first + i].seed, true, work->matrix, out, 0};
    }
    work->maker.make(plan, orders, count);
  }
}

bool rebuild_keys(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out) {
  const Scratch<LoneKeyMaker> work;
  KeyOrder order{secret_key, false, work->matrix, out, 0};
  work->maker.make(plan, &order, 1);
  return !reveal(order.faults);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
