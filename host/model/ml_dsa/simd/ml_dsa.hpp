// What ML-DSA's three operations share. Algorithm numbers are those of FIPS 204.
#pragma once

#include "host/model/ml_dsa/routines.hpp"
#include "host/model/simd/hash_queue.hpp"
#include "host/model/simd/modular.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/packing.hpp"
#include "host/model/simd/scratch_array.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {

constexpr uint32_t kN = kMlDsaN, kQ = kMlDsaQ, kD = kMlDsaD;
constexpr size_t kMaxK = kMlDsaMaxK, kMaxL = kMlDsaMaxL, kMaxTau = 60;
constexpr size_t kSeedBytes = 32, kDigestBytes = 64;
constexpr size_t kSecretsAt = kMlDsaKeyDigestAt + kDigestBytes;  // in a secret key
constexpr unsigned kT1Bits = 10, kMaxZBits = 20;

using Poly = MlDsaPoly;
using BytePoly = uint8_t[kN];

constexpr size_t packed_bytes(size_t polys, unsigned bits) { return polys * kN / 8 * bits; }

// Queues a row of A (algorithm 32). rho is public.
void sample_row(HashQueue& queue, const MlDsaSet& set, const uint8_t* rho, size_t row,
                Poly* entries);

// The input of mu's hash, which must outlast it.
struct MuInput {
  uint8_t bytes[kDigestBytes + layout::kMlDsaShortMessageBytes];

  void queue_hash(HashQueue& queue, const uint8_t* key_digest, const layout::MlDsaMessage& message,
                  uint8_t* mu);
};

// From the high parts of w to their digest, for one item.
struct Commitment {
  uint8_t mu[kDigestBytes];
  uint8_t packed_high[packed_bytes(kMaxK, 4)];  // hashed together with mu
  uint8_t digest[kDigestBytes];

  void queue_hash(HashQueue& queue, const MlDsaSet& set) {
    queue.hash({kShake256, mu, sizeof mu + packed_bytes(set.k, set.high_bits)}, digest,
               set.commitment_bytes);
  }
};

// SampleInBall (algorithm 29). Its branches and addresses depend on the digest's stream.
class Challenge {
 public:
  void queue_sampling(HashQueue& queue, const MlDsaSet& set, const uint8_t* digest) {
    queue.sample({kShake256, digest, set.commitment_bytes}, {take, 1}, this, set.tau);
  }

  // Once the queue has written it: where the windows of sparse.hpp start.
  const uint32_t* starts() const { return starts_; }

 private:
  static size_t take(Draw& draw, uint8_t* block, size_t bytes);

  uint32_t starts_[kMaxTau];
  uint64_t signs_;
  uint8_t term_at_[kN], degrees_[1 + kMaxTau];  // terms count from 1
};

void challenge_spectrum(const MlDsaPlan& plan, const uint32_t* starts, uint32_t* c);

// What scaled_spectrum takes in place of 0: coefficients are within q of it.
constexpr uint32_t kZero = (kNttMargin + 1) * kQ;

// In place, to the spectrum that multiply_row takes as a vector.
void scaled_spectrum(const MlDsaPlan& plan, uint32_t* poly);

// The same for the polynomial whose coefficients are offset - field.
void spectrum_of_fields(const MlDsaPlan& plan, const uint8_t* packed, unsigned bits,
                        uint32_t offset, uint32_t* out);

// The sum of the products of row[j] and vector[j], as coefficients below q. A row holds entries of
// A, and at most one result of unreduced_forward_ntt.
void multiply_row(const MlDsaPlan& plan, const Poly* row, const Poly* vector, size_t columns,
                  uint32_t* out);

// Packs fields of up to 7 bits, which come a byte each, and overwrites them.
void pack_bytes(BytePoly* fields, size_t polys, unsigned bits, uint8_t* out);

// Lanes that are negative where the signed `value` is `bound` or more in magnitude.
PQACCEL_INLINE U32 out_of_bounds(U32 value, uint32_t bound) {
  return (bound - 1 - value) | (bound - 1 + value);
}

// These are described in ml_dsa_routines.hpp.
void decompose(const MlDsaSet& set, uint32_t* w, uint8_t* high);
void make_hints(const MlDsaSet& set, const uint32_t* shifted_low, const uint8_t* high,
                uint8_t* hints);
void use_hints(const MlDsaSet& set, const uint32_t* w, const uint8_t* hints, uint8_t* high);
void prepare_sign(MlDsaSignPlan& plan, const uint8_t* secret_key);
bool prepare_sign_checking(MlDsaSignPlan& plan, const uint8_t* key, bool is_seed, uint8_t* out);
void prepare_verify(MlDsaVerifyPlan& plan, const uint8_t* public_key);
void keygen(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t count);
void sign(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count);
void verify(const MlDsaVerifyPlan& plan, const uint8_t* in, layout::StatusWord* out, size_t count);
bool rebuild_keys(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out);

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
