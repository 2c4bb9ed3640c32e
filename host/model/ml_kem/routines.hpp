// What simd/ml_kem.cpp gives ml_kem.cpp.
#pragma once

#include <cstddef>

#include "kernels/interface/ml_kem_layout.hpp"

namespace pqaccel::model {

// Coefficients, or a spectrum in the standard's order; not necessarily reduced.
struct alignas(64) MlKemPolynomial {
  int16_t values[layout::kMlKemN];
  int16_t overflow[32];  // rejection sampling writes past the end
};

using MlKemVector = MlKemPolynomial[layout::kMlKemMaxRank];

struct MlKemKey {
  MlKemVector matrix[layout::kMlKemMaxRank];  // transposed
  MlKemVector t, s;
  uint8_t digest[layout::kMlKemSeedBytes], z[layout::kMlKemSeedBytes];
  bool valid;
};

struct MlKemShape {
  size_t rank, eta1, du, dv;
  size_t vector_bytes, ek_bytes, dk_bytes, ciphertext_bytes;
};

struct MlKemPlan : MlKemShape {
  size_t in_bytes, out_bytes;
  bool key_per_item;
  bool tries_keys;  // see ml_kem_decaps_trying_keys
  MlKemKey key;     // unless each item has its own
};

struct MlKemRoutines {
  using Expand = void (*)(MlKemPlan& plan, const uint8_t* key);
  using Check = bool (*)(const MlKemShape& shape, const uint8_t* bytes);
  using Run = void (*)(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t count);

  Expand expand_ek, expand_dk;
  Check ek_is_reduced, dk_has_its_digest;
  Run keygen, encaps, decaps;

  static const MlKemRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
