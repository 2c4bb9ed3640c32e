#include "host/model/ml_kem/simd/pke.hpp"

#include "host/model/simd/constant_time.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {
namespace {

constexpr size_t kPolynomialBytes = layout::kMlKemPolynomialBytes;
constexpr unsigned kEta2 = layout::kMlKemEta2;

// Algorithm 7.
size_t keep_residues(Draw& draw, uint8_t* stream, size_t bytes) {
  int16_t* const values = static_cast<Polynomial*>(draw.target)->values;
  size_t filled = draw.filled;
  for (size_t at = 0; at < bytes && filled < kN; at += 24) {
    filled += keep_below(kQ, stream + at, values + filled);
  }
  draw.filled = filled;
  return filled >= kN ? Sampler::kEnough : 0;
}

constexpr Sampler kEntries{keep_residues, 3};  // enough for 99.2% of them

}  // namespace

void sample_row(HashQueue& queue, size_t rank, const uint8_t* seed, size_t row, bool transposed,
                Polynomial* entries) {
  for (size_t column = 0; column < rank; ++column) {
    const size_t number = transposed ? row | column << 8 : column | row << 8;
    queue.sample({kShake128, seed, kSeedBytes, number, 2}, kEntries, &entries[column]);
  }
}

void draw_noise(HashQueue& queue, size_t eta1, size_t wide, size_t narrow, const uint8_t* seed,
                Noise& noise) {
  for (size_t nonce = 0; nonce < wide + narrow; ++nonce) {
    const size_t bytes = 64 * (nonce < wide ? eta1 : kEta2);
    queue.hash({kShake256, seed, kSeedBytes, nonce, 1}, noise[nonce], bytes);
  }
}

void Pke::noise_spectrum(size_t eta, const uint8_t* bytes) {
  for_each_vector<2>(eta,
                     [&](auto width, size_t i) { set(spectrum_, i, read_noise<width>(bytes, i)); });
  forward(spectrum_);
}

void Pke::make_s(const MlKemShape& shape, const Noise& noise, Multiplier* s, uint8_t* bytes) {
  for (size_t row = 0; row < shape.rank; ++row, bytes += kPolynomialBytes) {
    noise_spectrum(shape.eta1, noise[row]);
    make_multiplier(spectrum_, s[row]);
    for (size_t i = 0; i < kVectors; ++i) write_fields<12>(bytes, i, canonical(get(spectrum_, i)));
  }
}

void Pke::make_t_row(const MlKemShape& shape, const Polynomial* entries, const Multiplier* s,
                     const uint8_t* noise, uint8_t* bytes) {
  noise_spectrum(shape.eta1, noise);
  dot_spectrum(entries, s, shape.rank, sum_);
  for (size_t i = 0; i < kVectors; ++i) {
    write_fields<12>(bytes, i, canonical(get(sum_, i) + get(spectrum_, i)));
  }
}

void Pke::encrypt(const MlKemShape& shape, const MlKemKey& key, const Noise& noise,
                  const uint8_t* message, uint8_t* ciphertext) {
  for (size_t row = 0; row < shape.rank; ++row) {
    noise_spectrum(shape.eta1, noise[row]);
    make_multiplier(spectrum_, multipliers_[row]);
  }
  for (size_t row = 0; row < shape.rank; ++row, ciphertext += kN / 8 * shape.du) {
    dot_coefficients(key.matrix[row], multipliers_, shape.rank, sum_);
    const uint8_t* e1 = noise[shape.rank + row];
    for_each_vector<10>(shape.du, [this, ciphertext, e1](auto width, size_t i) {
      write_compressed<width>(ciphertext, i, get(sum_, i) + read_noise<kEta2>(e1, i));
    });
  }
  dot_coefficients(key.t, multipliers_, shape.rank, sum_);
  const uint8_t* e2 = noise[2 * shape.rank];
  for_each_vector<4>(shape.dv, [this, ciphertext, e2, message](auto width, size_t i) {
    const I16 added = read_noise<kEta2>(e2, i) + read_decompressed<1>(message, i);
    write_compressed<width>(ciphertext, i, get(sum_, i) + added);
  });
}

void Pke::decrypt(const MlKemShape& shape, const MlKemKey& key, const uint8_t* ciphertext,
                  uint8_t* message) {
  for (size_t row = 0; row < shape.rank; ++row, ciphertext += kN / 8 * shape.du) {
    for_each_vector<10>(shape.du, [this, ciphertext](auto width, size_t i) {
      set(spectrum_, i, read_decompressed<width>(ciphertext, i));
    });
    forward(spectrum_);
    make_multiplier(spectrum_, multipliers_[row]);
  }
  std::memcpy(v_, ciphertext, kN / 8 * shape.dv);
  dot_coefficients(key.s, multipliers_, shape.rank, sum_);
  for_each_vector<4>(shape.dv, [this, message](auto width, size_t i) {
    write_compressed<1>(message, i, read_decompressed<width>(v_, i) - get(sum_, i));
  });
}

bool decode_vector(size_t rank, const uint8_t* bytes, Polynomial* vector) {
  I16 room{};
  for (size_t row = 0; row < rank; ++row, bytes += kPolynomialBytes) {
    for (size_t i = 0; i < kVectors; ++i) {
      const I16 values = read_fields<12>(bytes, i);
      room |= int16_t{kQ - 1} - values;
      set(vector[row], i, values);
    }
  }
  return mask_if_any_negative(U32(room) | U32(room) << 16) == 0;
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
