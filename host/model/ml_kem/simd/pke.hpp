// K-PKE (FIPS 203, section 5) for a group of up to kLanes64 items, whose hashes share the Keccak
// lanes. Its arithmetic takes one item at a time.
#pragma once

#include "host/model/ml_kem/simd/codec.hpp"
#include "host/model/simd/keccak.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {

constexpr size_t kSeedBytes = layout::kMlKemSeedBytes;
constexpr size_t kMaxRank = layout::kMlKemMaxRank;
constexpr size_t kMaxCiphertextBytes = layout::kMlKemLargest.ciphertext_bytes();

// It holds secrets, so keep it in a Scratch. Byte strings need kCodecSlack after them.
class Pke {
 public:
  Sponges sponges;

  // Fills the matrix of keys[i] from the public seed at seeds + i * step.
  void sample_matrices(size_t rank, const uint8_t* seeds, size_t step, bool transposed,
                       MlKemKey* keys, size_t count);

  // Draws the bytes of each item's noise from the seed at seeds + i * step: `wide` polynomials of
  // eta1, and then `narrow` of eta2.
  void draw_noise(size_t eta1, size_t wide, size_t narrow, const uint8_t* seeds, size_t step,
                  size_t count);

  // These two use the noise that was drawn for `item`. The first writes s and then t.
  void make_vectors(const MlKemShape& shape, const MlKemKey& key, size_t item, uint8_t* dk);
  void encrypt(const MlKemShape& shape, const MlKemKey& key, size_t item, const uint8_t* message,
               uint8_t* ciphertext);

  void decrypt(const MlKemShape& shape, const MlKemKey& key, const uint8_t* ciphertext,
               uint8_t* message);

 private:
  static constexpr size_t kNoisePolynomials = 2 * kMaxRank + 1;
  static constexpr size_t kUsualBlocks = 3;  // enough for 99.2% of a matrix's entries

  void sample_entries(Polynomial* const* entries, size_t count);
  void hash_noise(size_t eta, size_t first, size_t end, const uint8_t* seeds, size_t step,
                  size_t count);
  void noise_spectrum(size_t eta, const uint8_t* bytes);

  HashJob jobs_[kLanes64];
  uint8_t inputs_[kLanes64][kSeedBytes + 2];
  alignas(64) uint8_t candidates_[kLanes64][kUsualBlocks * kMaxRate + 8];
  uint8_t noise_[kLanes64][kNoisePolynomials][3 * 64];
  uint8_t v_[kN / 8 * 5 + kCodecSlack];
  Polynomial spectrum_, sum_;
  Multiplier multipliers_[kMaxRank];
};

// Returns whether every value is below q. Those that are not still stand for their residues.
bool decode_vector(size_t rank, const uint8_t* bytes, Polynomial* vector);

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
