#include "host/model/ml_kem/simd/pke.hpp"

#include "host/model/simd/constant_time.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {
namespace {

constexpr size_t kPolynomialBytes = layout::kMlKemPolynomialBytes;
constexpr unsigned kEta2 = layout::kMlKemEta2;

// Algorithm 7, continued from `filled` values.
size_t keep_residues(const uint8_t* bytes, size_t size, Polynomial& entry, size_t filled) {
  for (size_t at = 0; at < size && filled < kN; at += 24) {
    filled += keep_below(kQ, bytes + at, entry.values + filled);
  }
  return filled;
}

}  // namespace

void Pke::sample_entries(Polynomial* const* entries, size_t count) {
  size_t filled[kLanes64] = {};
  sponges.absorb(kShake128, jobs_, count);
  for (size_t bytes = kUsualBlocks * kShake128.rate;; bytes = kShake128.rate) {
    sponges.squeeze(kShake128.rate, jobs_, count, bytes);
    size_t fewest = kN;
    for (size_t lane = 0; lane < count; ++lane) {
      filled[lane] = keep_residues(candidates_[lane], bytes, *entries[lane], filled[lane]);
      fewest = smaller(fewest, filled[lane]);
    }
    if (fewest == kN) return;
  }
}

void Pke::sample_matrices(size_t rank, const uint8_t* seeds, size_t step, bool transposed,
                          MlKemKey* keys, size_t count) {
  Polynomial* entries[kLanes64];
  size_t lane = 0;
  for (size_t item = 0; item < count; ++item) {
    for (size_t row = 0; row < rank; ++row) {
      for (size_t column = 0; column < rank; ++column) {
        std::memcpy(inputs_[lane], seeds + item * step, kSeedBytes);
        inputs_[lane][kSeedBytes] = transposed ? row : column;
        inputs_[lane][kSeedBytes + 1] = transposed ? column : row;
        jobs_[lane] = {inputs_[lane], kSeedBytes + 2, candidates_[lane]};
        entries[lane] = &keys[item].matrix[row][column];
        lane = (lane + 1) % kLanes64;
        if (lane == 0) sample_entries(entries, kLanes64);
      }
    }
  }
  if (lane != 0) sample_entries(entries, lane);
}

void Pke::hash_noise(size_t eta, size_t first, size_t end, const uint8_t* seeds, size_t step,
                     size_t count) {
  size_t lane = 0;
  for (size_t item = 0; item < count; ++item) {
    for (size_t nonce = first; nonce < end; ++nonce) {
      std::memcpy(inputs_[lane], seeds + item * step, kSeedBytes);
      inputs_[lane][kSeedBytes] = nonce;
      jobs_[lane] = {inputs_[lane], kSeedBytes + 1, noise_[item][nonce]};
      lane = (lane + 1) % kLanes64;
      if (lane == 0) sponges.hash(kShake256, jobs_, kLanes64, 64 * eta);
    }
  }
  sponges.hash(kShake256, jobs_, lane, 64 * eta);
}

void Pke::draw_noise(size_t eta1, size_t wide, size_t narrow, const uint8_t* seeds, size_t step,
                     size_t count) {
  const size_t split = eta1 == kEta2 ? 0 : wide;
  hash_noise(eta1, 0, split, seeds, step, count);
  hash_noise(kEta2, split, wide + narrow, seeds, step, count);
}

void Pke::noise_spectrum(size_t eta, const uint8_t* bytes) {
  for_each_vector<2>(eta,
                     [&](auto width, size_t i) { set(spectrum_, i, read_noise<width>(bytes, i)); });
  forward(spectrum_);
}

void Pke::make_vectors(const MlKemShape& shape, const MlKemKey& key, size_t item, uint8_t* dk) {
  for (size_t row = 0; row < shape.rank; ++row, dk += kPolynomialBytes) {
    noise_spectrum(shape.eta1, noise_[item][row]);
    make_multiplier(spectrum_, multipliers_[row]);
    for (size_t i = 0; i < kVectors; ++i) write_fields<12>(dk, i, canonical(get(spectrum_, i)));
  }
  for (size_t row = 0; row < shape.rank; ++row, dk += kPolynomialBytes) {
    noise_spectrum(shape.eta1, noise_[item][shape.rank + row]);
    dot_spectrum(key.matrix[row], multipliers_, shape.rank, sum_);
    for (size_t i = 0; i < kVectors; ++i) {
      write_fields<12>(dk, i, canonical(get(sum_, i) + get(spectrum_, i)));
    }
  }
}

void Pke::encrypt(const MlKemShape& shape, const MlKemKey& key, size_t item, const uint8_t* message,
                  uint8_t* ciphertext) {
  for (size_t row = 0; row < shape.rank; ++row) {
    noise_spectrum(shape.eta1, noise_[item][row]);
    make_multiplier(spectrum_, multipliers_[row]);
  }
  for (size_t row = 0; row < shape.rank; ++row, ciphertext += kN / 8 * shape.du) {
    dot_coefficients(key.matrix[row], multipliers_, shape.rank, sum_);
    const uint8_t* e1 = noise_[item][shape.rank + row];
    for_each_vector<10>(shape.du, [this, ciphertext, e1](auto width, size_t i) {
      write_compressed<width>(ciphertext, i, get(sum_, i) + read_noise<kEta2>(e1, i));
    });
  }
  dot_coefficients(key.t, multipliers_, shape.rank, sum_);
  const uint8_t* e2 = noise_[item][2 * shape.rank];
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
