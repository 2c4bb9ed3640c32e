// What ML-DSA's three operations share. Algorithm numbers are those of FIPS 204.
#pragma once

#include "host/model/ml_dsa/routines.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/keccak.hpp"
#include "host/model/simd/modular.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/packing.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {

constexpr uint32_t kN = kMlDsaN, kQ = kMlDsaQ, kD = kMlDsaD;
constexpr size_t kMaxK = kMlDsaMaxK, kMaxL = kMlDsaMaxL, kMaxTau = 60;
constexpr size_t kSeedBytes = 32, kDigestBytes = 64;
constexpr size_t kSecretsAt = kMlDsaKeyDigestAt + kDigestBytes;  // in a secret key
constexpr unsigned kT1Bits = 10, kMaxZBits = 20;

using Poly = MlDsaPoly;
using BytePoly = uint8_t[kN];

constexpr size_t packed_bytes(size_t polys, unsigned bits) { return polys * kN / 8 * bits; }

// The seed of one polynomial's stream, followed by its number.
template <size_t seed_bytes>
struct NumberedSeed {
  uint8_t seed[seed_bytes];
  uint16_t number;

  HashJob job(const uint8_t* from, size_t index, uint8_t* out) {
    std::memcpy(seed, from, seed_bytes);
    number = static_cast<uint16_t>(index);
    return {seed, sizeof *this, out};
  }
};

// ExpandA (algorithm 32), an entry to a Keccak lane.
class MatrixSampler {
 public:
  // Entry (i, j) goes to matrix[i * stride + j]. rho is public.
  void expand(const MlDsaSet& set, const uint8_t* rho, Sponges& sponges, Poly* matrix,
              size_t stride);

 private:
  // No entry is full before kFirstBytes; then blocks follow one by one until all are.
  static constexpr size_t kFirstBytes = 5 * kShake128.rate, kMostBytes = 6 * kShake128.rate;
  static_assert(kMostBytes >= layout::kMlDsaMaxUniformBytes);

  struct Entry {
    uint32_t* values;
    size_t filled, bytes_read;
  };

  static bool fill(Entry& entry, uint8_t* stream, size_t bytes);

  alignas(64) uint8_t streams_[kLanes64][kMostBytes + 16];
};

// From the high parts of w to the challenge, for one item.
struct Commitment {
  uint8_t mu[kDigestBytes];
  uint8_t packed_high[packed_bytes(kMaxK, 4)];  // hashed together with mu
  uint8_t digest[kDigestBytes];
  uint8_t stream[layout::kMlDsaMaxChallengeBytes];

  HashJob digest_job(const MlDsaSet& set) {
    return {mu, sizeof mu + packed_bytes(set.k, set.high_bits), digest};
  }
  HashJob stream_job(const MlDsaSet& set) { return {digest, set.commitment_bytes, stream}; }
};

// mu for up to kLanes64 messages.
class MessageDigests {
 public:
  void clear() { count_ = 0; }
  void add(const uint8_t* key_digest, const layout::MlDsaMessage& message, uint8_t* mu);
  void hash(Sponges& sponges) { sponges.hash(kShake256, jobs_, count_, kDigestBytes); }

 private:
  uint8_t inputs_[kLanes64][kDigestBytes + layout::kMlDsaShortMessageBytes];
  HashJob jobs_[kLanes64];
  size_t count_;
};

// SampleInBall (algorithm 29), as starts of the windows of sparse.hpp. Its branches and addresses
// depend on the stream.
void decode_challenge(const uint8_t* stream, size_t tau, uint32_t* starts);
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
void prepare_verify(MlDsaVerifyPlan& plan, const uint8_t* public_key);
void keygen(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t count);
void sign(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count);
void verify(const MlDsaVerifyPlan& plan, const uint8_t* in, layout::StatusWord* out, size_t count);
bool rebuild_keys(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out);

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
