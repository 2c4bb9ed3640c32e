#pragma once

#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// For each of `count` 64-bit words, the number of table entries that it exceeds. Every word meets
// every entry. `count` is a multiple of 32.
inline void scan_cdt(const uint64_t* table, size_t entries, const uint8_t* words, size_t count,
                     int16_t* magnitudes) {
  constexpr size_t kVectors = 4;
  for (size_t first = 0; first < count; first += kVectors * kLanes64) {
    U64 uniform[kVectors], exceeded[kVectors] = {};
    PQACCEL_UNROLL
    for (size_t i = 0; i < kVectors; ++i) {
      uniform[i] = load<U64>(words + 8 * first + i * kVectorBytes);
    }
    for (size_t row = 0; row < entries; ++row) {
      const U64 entry = U64{} + table[row];
      PQACCEL_UNROLL
      for (size_t i = 0; i < kVectors; ++i) {
        exceeded[i] = count_if_above(exceeded[i], uniform[i], entry);
      }
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < kVectors; ++i) {
      for (size_t lane = 0; lane < kLanes64; ++lane) {
        magnitudes[first + i * kLanes64 + lane] = static_cast<int16_t>(exceeded[i][lane]);
      }
    }
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT
