#include "kernels/arith/ntt.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

namespace pqaccel::kernel {
namespace {

using Coefficients = std::vector<uint32_t>;
using Ring256 = NttRing<7681, 256, 62>;
using Ring512 = NttRing<12289, 512, 49>;
using KemRing = NttRing<3329, 256, 17, 7>;
using DsaRing = NttRing<8380417, 256, 1753>;

// The first polynomial is a run of its own, and the rest are another.
template <typename Ring, unsigned Lanes, NttDirection Direction>
Coefficients transformed(const Coefficients& in) {
  using Residues = Row<Ring::kBits, Lanes>;
  Stream<Beat, 3> runs("runs");
  Stream<Residues, 1024> given("given"), results("results");
  runs.write(1);
  if (in.size() > Ring::kLength) runs.write(in.size() / Ring::kLength - 1);
  runs.write(0);
  for (size_t at = 0; at < in.size(); at += Lanes) {
    Residues row = Residues::zero();
    for (unsigned lane = 0; lane < Lanes; ++lane) row.put(lane, in[at + lane]);
    given.write(row);
  }
  transform_rows<Ring, Lanes, Direction>(runs, given, results);
  Coefficients out;
  while (out.size() < in.size()) {
    const Residues row = results.read();
    for (unsigned lane = 0; lane < Lanes; ++lane) out.push_back(row[lane]);
  }
  return out;
}

// The remainders that define the spectrum, by Horner's rule.
Coefficients remainders(const Coefficients& in, uint32_t q, size_t n, uint32_t root,
                        unsigned layers) {
  const size_t piece = n >> layers;
  Coefficients out(in.size());
  for (size_t at = 0; at < in.size(); ++at) {
    const uint64_t point = modular_power(root, 2 * reversed_bits(at % n / piece, layers) + 1, q);
    for (size_t i = n; i != 0; i -= piece) {
      out[at] = (out[at] * point + in[at - at % n + i - piece + at % piece]) % q;
    }
  }
  return out;
}

// Three polynomials in a row, the second with every coefficient q - 1.
template <typename Ring, unsigned Butterflies>
bool transforms_both_ways() {
  constexpr size_t kN = Ring::kLength;
  std::mt19937 random(Butterflies);
  Coefficients in(3 * kN, Ring::kModulus - 1);
  for (size_t i = 0; i < in.size(); ++i) in[i] = i / kN == 1 ? in[i] : random() % Ring::kModulus;
  const Coefficients spectra = remainders(in, Ring::kModulus, kN, Ring::kRoot, Ring::kLayers);
  return transformed<Ring, 2 * Butterflies, NttDirection::kForward>(in) == spectra &&
         transformed<Ring, 2 * Butterflies, NttDirection::kInverse>(spectra) == in;
}

TEST(Ntt, GivesTheRemaindersInEachRing) {
  EXPECT_TRUE((transforms_both_ways<Ring256, 1>()));
  EXPECT_TRUE((transforms_both_ways<Ring512, 1>()));
  EXPECT_TRUE((transforms_both_ways<KemRing, 2>()));
  EXPECT_TRUE((transforms_both_ways<DsaRing, 2>()));
}

TEST(Ntt, TakesAnyWidthAndReducer) {
  EXPECT_TRUE((transforms_both_ways<NttRing<12289, 16, 3542, 4, TableReducer>, 4>()));
  EXPECT_TRUE((transforms_both_ways<NttRing<17, 8, 3, 3, BarrettReducer>, 4>()));
}

template <typename Ring>
Coefficients first_values_of_the_ramp() {
  Coefficients ramp(Ring::kLength);
  std::iota(ramp.begin(), ramp.end(), 0);
  const Coefficients spectrum = transformed<Ring, 2, NttDirection::kForward>(ramp);
  Coefficients values(4);
  for (unsigned k = 0; k < 4; ++k) values[k] = spectrum[reversed_bits(k, Ring::kLayers)];
  return values;
}

TEST(Ntt, GivesTheKnownValues) {
  EXPECT_EQ(first_values_of_the_ramp<Ring512>(), (Coefficients{3563, 6129, 5350, 5063}));
  EXPECT_EQ(first_values_of_the_ramp<Ring256>(), (Coefficients{3472, 1413, 1460, 7105}));
}

// x modulo x^2 - z is x itself, and x^2 is z: the standards' zetas, which pin the order.
TEST(Ntt, FollowsTheOrderOfTheStandards) {
  Coefficients x(256), x_squared(256);
  x[1] = x_squared[2] = 1;
  const Coefficients kem = transformed<KemRing, 4, NttDirection::kForward>(x_squared);
  EXPECT_EQ(Coefficients(kem.begin(), kem.begin() + 8),
            (Coefficients{17, 0, 3329 - 17, 0, 2761, 0, 3329 - 2761, 0}));
  const Coefficients dsa = transformed<DsaRing, 4, NttDirection::kForward>(x);
  EXPECT_EQ(Coefficients(dsa.begin(), dsa.begin() + 3),
            (Coefficients{1753, 8380417 - 1753, 6444997}));
}

TEST(Ntt, WrapsWithANegativeSign) {
  Coefficients operands(2 * 512);
  operands[511] = operands[512 + 1] = 1;
  const Coefficients spectra = transformed<Ring512, 2, NttDirection::kForward>(operands);
  Coefficients product(512), minus_one(512);
  for (size_t i = 0; i < 512; ++i) {
    product[i] = Ring512::multiply(spectra[i], Ring512::factor_of(spectra[512 + i]));
  }
  minus_one[0] = 12288;
  EXPECT_EQ((transformed<Ring512, 2, NttDirection::kInverse>(product)), minus_one);
}

}  // namespace
}  // namespace pqaccel::kernel
