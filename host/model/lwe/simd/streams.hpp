// Standard LWE's uniform rows and noise. Each Keccak lane holds one row, or one item's errors.
#pragma once

#include "host/model/lwe/sets.hpp"
#include "host/model/simd/keccak.hpp"

namespace pqaccel::model::PQACCEL_UNIT::lwe {

// It holds seeds, so keep it in a Scratch.
class Streams {
 public:
  // Row i of `out` gets `length` values of H(tag, first + i, seed), for i < rows.
  void matrix_rows(const LweSet& set, layout::LweTag tag, const uint8_t* seed, size_t first,
                   size_t rows, size_t length, uint16_t* out, size_t stride) {
    for (size_t done = 0; done < rows; done += kLanes64) {
      const size_t lanes = smaller(kLanes64, rows - done);
      for (size_t lane = 0; lane < lanes; ++lane) name(lane, set, tag, first + done + lane, seed);
      fill(set, tag == layout::kLweTagA, lanes, length, out + done * stride, stride);
    }
  }

  // Row i of `out` gets e1, e2 and e3 of item i.
  void errors(const LweSet& set, const layout::LweEncryptInput* items, size_t count, uint16_t* out,
              size_t stride) {
    for (size_t done = 0; done < count; done += kLanes64) {
      const size_t lanes = smaller(kLanes64, count - done);
      for (size_t lane = 0; lane < lanes; ++lane) {
        name(lane, set, layout::kLweTagErrors, 0, items[done + lane].coins);
      }
      fill(set, false, lanes, 2 * set.n + layout::kLweBlockBits, out + done * stride, stride);
    }
  }

  void matrix_seed(const LweSet& set, const uint8_t* secret_seed, uint8_t* out) {
    name(0, set, layout::kLweTagMatrixSeed, 0, secret_seed);
    jobs_[0].out = out;
    sponges_.hash(kShake256, jobs_, 1, layout::kLweSeedBytes);
  }

 private:
  static constexpr size_t kWords = 16;  // of a block, before its word of signs

  void name(size_t lane, const LweSet& set, layout::LweTag tag, size_t index, const uint8_t* seed) {
    store(inputs_[lane], layout::lwe_domain(tag, index, set.n));
    std::memcpy(inputs_[lane] + 8, seed, layout::kLweSeedBytes);
    jobs_[lane] = {inputs_[lane], sizeof inputs_[lane], nullptr};
  }

  void fill(const LweSet& set, bool uniform, size_t lanes, size_t length, uint16_t* out,
            size_t stride) {
    sponges_.absorb(kShake256, jobs_, lanes);
    for (const uint16_t* end = out + length; out != end;) {
      const U64* block = sponges_.next_block();
      for (size_t word = 0; word < kWords; word += uniform ? 1 : 4, out += 4) {
        const U64 values =
            uniform ? block[word] : four_samples(set, block + word, block[kWords] >> word);
        for (size_t lane = 0; lane < lanes; ++lane) {
          store<uint64_t>(out + lane * stride, values[lane]);
        }
      }
    }
  }

  // Each lane's samples, 16 bits apiece. Every word meets every entry.
  PQACCEL_INLINE static U64 four_samples(const LweSet& set, const U64* words, U64 signs) {
    U64 exceeded[4] = {};
    for (size_t row = 0; row < set.cdt_entries; ++row) {
      const U64 entry = U64{} + set.cdt[row];
      PQACCEL_UNROLL
      for (size_t i = 0; i < 4; ++i) exceeded[i] = count_if_above(exceeded[i], words[i], entry);
    }
    U64 magnitudes{}, negative{};
    PQACCEL_UNROLL
    for (size_t i = 0; i < 4; ++i) {
      magnitudes |= exceeded[i] << 16 * i;
      negative |= (signs >> i & 1) << 16 * i;
    }
    return U64((U16(magnitudes) ^ -U16(negative)) + U16(negative));
  }

  Sponges sponges_;
  uint8_t inputs_[kLanes64][8 + layout::kLweSeedBytes];
  HashJob jobs_[kLanes64];
};

}  // namespace pqaccel::model::PQACCEL_UNIT::lwe
