// ML-KEM's ring in 16-bit lanes. A polynomial's values are reduced only as far as they need to be.
#pragma once

#include "host/model/ml_kem/routines.hpp"
#include "host/model/ml_kem/simd/lanes.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {

using Polynomial = MlKemPolynomial;

constexpr size_t kN = layout::kMlKemN;
constexpr int16_t kQ = layout::kMlKemQ;
constexpr size_t kVectors = kN / kLanes16;

PQACCEL_INLINE I16 get(const Polynomial& p, size_t vector) {
  return load<I16>(p.values + vector * kLanes16);
}
PQACCEL_INLINE void set(Polynomial& p, size_t vector, I16 values) {
  store(p.values + vector * kLanes16, values);
}

// Any x, into [0, q]. Only a negative multiple of q gives q.
PQACCEL_INLINE I16 reduce(I16 x) {
  constexpr int16_t kReciprocal = (1 << 26) / kQ + 1;
  return I16(U16(x) - U16(multiply_high(x, I16{} + kReciprocal) >> 10) * kQ);
}

// Any x, into [0, q).
PQACCEL_INLINE I16 canonical(I16 x) {
  const I16 lowered = reduce(x) - kQ;
  return lowered + (lowered >> 15 & kQ);
}

// From magnitudes of at most q to magnitudes below 6.25q.
void forward(Polynomial& p);

// A spectrum made ready to multiply others. With x^2 = gamma, the product of (a0, a1) and (b0, b1)
// is the dot product of (a0, a1) with (b0, gamma * b1), and then that with (b1, b0).
struct Multiplier {
  I16 constant[kVectors], linear[kVectors];
};

void make_multiplier(const Polynomial& spectrum, Multiplier& multiplier);

// The sum of a[i] * b[i] over i < rank, as a spectrum or as coefficients. Each a is in [0, 2^12),
// and each b comes from forward. The result's magnitudes are at most q, or 8q.
void dot_spectrum(const Polynomial* a, const Multiplier* b, size_t rank, Polynomial& sum);
void dot_coefficients(const Polynomial* a, const Multiplier* b, size_t rank, Polynomial& sum);

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
