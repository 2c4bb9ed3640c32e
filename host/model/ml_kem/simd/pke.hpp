// K-PKE (FIPS 203, section 5): the hashes that it queues, and its arithmetic on one item.
#pragma once

#include "host/model/ml_kem/simd/codec.hpp"
#include "host/model/simd/hash_queue.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {

constexpr size_t kSeedBytes = layout::kMlKemSeedBytes;
constexpr size_t kMaxRank = layout::kMlKemMaxRank;
constexpr size_t kMaxCiphertextBytes = layout::kMlKemLargest.ciphertext_bytes();

// The bytes of one item's noise polynomials.
using Noise = uint8_t[2 * kMaxRank + 1][3 * 64];

// Queues a row of the matrix, or of its transpose. The seed is public.
void sample_row(HashQueue& queue, size_t rank, const uint8_t* seed, size_t row, bool transposed,
                Polynomial* entries);

// Queues `wide` polynomials of eta1, and then `narrow` of eta2.
void draw_noise(HashQueue& queue, size_t eta1, size_t wide, size_t narrow, const uint8_t* seed,
                Noise& noise);

// It holds secrets, so keep it in a Scratch. Byte strings need kCodecSlack after them.
class Pke {
 public:
  // Key generation: s, both ready to multiply and encoded, and then t, a row at a time.
  void make_s(const MlKemShape& shape, const Noise& noise, Multiplier* s, uint8_t* bytes);
  void make_t_row(const MlKemShape& shape, const Polynomial* entries, const Multiplier* s,
                  const uint8_t* noise, uint8_t* bytes);

  void encrypt(const MlKemShape& shape, const MlKemKey& key, const Noise& noise,
               const uint8_t* message, uint8_t* ciphertext);
  void decrypt(const MlKemShape& shape, const MlKemKey& key, const uint8_t* ciphertext,
               uint8_t* message);

 private:
  void noise_spectrum(size_t eta, const uint8_t* bytes);

  uint8_t v_[kN / 8 * 5 + kCodecSlack];
  Polynomial spectrum_, sum_;
  Multiplier multipliers_[kMaxRank];
};

// Returns whether every value is below q. Those that are not still stand for their residues.
bool decode_vector(size_t rank, const uint8_t* bytes, Polynomial* vector);

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
