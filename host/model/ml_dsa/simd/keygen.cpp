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

// RejBoundedPoly (algorithm 31): appends the half-bytes that are below the parameter. Which were
// rejected says nothing about the others.
size_t keep_small(Draw& draw, uint8_t* block, size_t /*bytes*/) {
  constexpr size_t kWords = kShake256.rate / 8;
  uint8_t nibbles[kWords][16];
  uint16_t accepted[kWords];
  for (size_t word = 0; word < kWords; ++word) {
    accepted[word] = spread_nibbles(block + 8 * word, draw.parameter, nibbles[word]);
  }
  declassify(accepted, sizeof accepted);
  auto* const fields = static_cast<int16_t*>(draw.target);
  size_t filled = draw.filled;
  for (size_t word = 0; word < kWords && filled < kN; ++word) {
    filled += keep_nibbles(nibbles[word], accepted[word] & 0xff, fields + filled);
    filled += keep_nibbles(nibbles[word] + 8, accepted[word] >> 8, fields + filled);
  }
  draw.filled = filled;
  return filled >= kN ? Sampler::kEnough : 0;
}

struct LoneKeyMaker {
  alignas(64) Poly matrix[kMaxK * kMaxL];
  KeyMaker maker;
  HashQueue queue;
};

}  // namespace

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

// Packs s1 and s2 from fields_, and transforms s1.
void KeyMaker::write_secrets(const MlDsaPlan& plan, const KeyOrder& order) {
  const MlDsaSet& set = plan.set;
  for (size_t j = 0; j < set.l + set.k; ++j) {
    if (order.is_seed && set.eta == 2) reduce_modulo_five(fields_[j]);
    for (size_t i = 0; i < kN; ++i) narrow_[j][i] = fields_[j][i];
  }
  pack_bytes(narrow_, set.l + set.k, set.eta_bits, order.out + secret_key_at(set) + kSecretsAt);
  const U32 eta = splat(kZero + set.eta);
  for (size_t j = 0; j < set.l; ++j) {
    for (size_t i = 0; i < kN; i += kLanes32) store(s1_[j] + i, eta - load_widened(fields_[j] + i));
    scaled_spectrum(plan, s1_[j]);
  }
}

// A row of t1 and of t0, with which tr's hash goes on.
void KeyMaker::write_row(HashQueue& queue, const MlDsaPlan& plan, const KeyOrder& order,
                         size_t row) {
  const MlDsaSet& set = plan.set;
  uint8_t* secret_key = order.out + secret_key_at(set);
  if (row == 0) {
    queue.wait_for(fields_, sizeof fields_);
    write_secrets(plan, order);
  }
  const Poly* entries = order.matrix + row * set.l;
  queue.wait_for(entries, set.l * sizeof(Poly));
  multiply_row(plan, entries, s1_, set.l, t1_);
  add_and_round(set.eta, fields_[set.l + row], t1_, t0_);
  pack_bits(t1_, kN, kT1Bits, order.out + kSeedBytes + packed_bytes(row, kT1Bits));
  pack_bits(
      t0_, kN, kD,
      secret_key + kSecretsAt + packed_bytes(set.l + set.k, set.eta_bits) + packed_bytes(row, kD));
  queue.hash_so_far({kShake256, order.out, set.public_key_bytes},
                    kSeedBytes + packed_bytes(row + 1, kT1Bits), digest_,
                    secret_key + kMlDsaKeyDigestAt, kDigestBytes);
}

// ExpandS (algorithm 33).
void KeyMaker::queue_secrets(HashQueue& queue, const MlDsaSet& set, const Seeds& seeds) {
  for (size_t j = 0; j < set.l + set.k; ++j) {
    queue.sample({kShake256, seeds.noise, sizeof seeds.noise, j, 2}, {keep_small, 1}, fields_[j],
                 set.eta == 2 ? 15 : 9);
  }
}

// Writes both keys, and leaves the end of tr's hash in the queue. That runs beside the next key's
// matrix, so such a key ends with its short hashes, the secrets', and leaves few lanes idle. The
// last key starts with them, so that its tr can run beside its own matrix.
void KeyMaker::write_keys(HashQueue& queue, const MlDsaPlan& plan, const Seeds& seeds,
                          const KeyOrder& order, bool is_last) {
  const uint8_t* rho = order.is_seed ? seeds.rho : order.source;
  const uint8_t* key = order.is_seed ? seeds.key : order.source + kSeedBytes;
  const MlDsaSet& set = plan.set;
  uint8_t *out = order.out, *secret_key = out + secret_key_at(set);
  std::memcpy(out, rho, kSeedBytes);
  std::memset(out + set.public_key_bytes, 0, secret_key_at(set) - set.public_key_bytes);
  std::memcpy(secret_key, rho, kSeedBytes);
  std::memcpy(secret_key + kSeedBytes, key, kSeedBytes);
  std::memset(secret_key + set.secret_key_bytes, 0, -set.secret_key_bytes % layout::kWordBytes);
  digest_.absorbed = 0;
  size_t written = 0;
  if (order.is_seed && is_last) queue_secrets(queue, set, seeds);
  for (size_t row = 0; row < set.k; ++row) {
    sample_row(queue, set, rho, row, order.matrix + row * set.l);
    while (is_last && written < row &&
           !queue.writes(order.matrix + written * set.l, set.l * sizeof(Poly))) {
      write_row(queue, plan, order, written++);
    }
  }
  if (order.is_seed && !is_last) queue_secrets(queue, set, seeds);
  while (written < set.k) write_row(queue, plan, order, written++);
}

void KeyMaker::make(HashQueue& queue, const MlDsaPlan& plan, KeyOrder* orders, size_t count) {
  const MlDsaSet& set = plan.set;
  for (size_t i = 0; i < count; ++i) {
    if (!orders[i].is_seed) continue;
    queue.hash({kShake256, orders[i].source, kSeedBytes, set.l << 8 | set.k, 2}, seeds_[i].rho,
               sizeof(Seeds));
  }
  for (size_t i = 0; i < count; ++i) {
    KeyOrder& order = orders[i];
    order.faults = order.is_seed ? 0 : read_secrets(set, order.source);
    queue.wait_for(&seeds_[i]);
    write_keys(queue, plan, seeds_[i], order, i + 1 == count);
  }
  queue.drain();
}

void keygen(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t total) {
  const Scratch<LoneKeyMaker> work;
  work->queue.reset();
  for (size_t first = 0; first < total; first += kLanes64) {
    const size_t count = smaller(kLanes64, total - first);
    KeyOrder orders[kLanes64];
    for (size_t i = 0; i < count; ++i, out += plan.records.out_bytes) {
      orders[i] = {in[first + i].seed, true, work->matrix, out, 0};
    }
    work->maker.make(work->queue, plan, orders, count);
  }
}

bool rebuild_keys(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out) {
  const Scratch<LoneKeyMaker> work;
  KeyOrder order{secret_key, false, work->matrix, out, 0};
  work->queue.reset();
  work->maker.make(work->queue, plan, &order, 1);
  return !reveal(order.faults);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
