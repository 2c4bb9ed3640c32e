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

template <typename Transform>
Coefficients stepped(const Coefficients& in) {
  constexpr size_t kWidth = Transform::kWidth;
  Transform ntt{};
  Coefficients out;
  for (unsigned tick = 0; out.size() < in.size(); ++tick) {
    typename Transform::Row row;
    for (size_t i = 0; i < kWidth; ++i) {
      row[i] = tick * kWidth < in.size() ? in[tick * kWidth + i] : 0;
    }
    ntt.step(tick, row);
    for (size_t i = 0; i < kWidth && tick + 1 > Transform::kLatency; ++i) out.push_back(row[i]);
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
  return stepped<ForwardNtt<Ring, Butterflies>>(in) == spectra &&
         stepped<InverseNtt<Ring, Butterflies>>(spectra) == in;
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
  const Coefficients spectrum = stepped<ForwardNtt<Ring>>(ramp);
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
  const Coefficients kem = stepped<ForwardNtt<KemRing, 2>>(x_squared);
  EXPECT_EQ(Coefficients(kem.begin(), kem.begin() + 8),
            (Coefficients{17, 0, 3329 - 17, 0, 2761, 0, 3329 - 2761, 0}));
  const Coefficients dsa = stepped<ForwardNtt<DsaRing, 2>>(x);
  EXPECT_EQ(Coefficients(dsa.begin(), dsa.begin() + 3),
            (Coefficients{1753, 8380417 - 1753, 6444997}));
}

TEST(Ntt, WrapsWithANegativeSign) {
  Coefficients operands(2 * 512);
  operands[511] = operands[512 + 1] = 1;
  const Coefficients spectra = stepped<ForwardNtt<Ring512>>(operands);
  Coefficients product(512), minus_one(512);
  for (size_t i = 0; i < 512; ++i) {
    product[i] = Ring512::multiply(spectra[i], Ring512::factor_of(spectra[512 + i]));
  }
  minus_one[0] = 12288;
  EXPECT_EQ(stepped<InverseNtt<Ring512>>(product), minus_one);
}

TEST(Ntt, StreamsRowsOfFourWhateverItsMemoriesHeld) {
  using Transform = ForwardNtt<KemRing, 2>;
  sim::set_stale_byte(0xff);
  for (const uint32_t count : {0, 1, 3}) {
    Coefficients in(2 * 256 * count), out;
    std::iota(in.begin(), in.end(), 0);
    Stream<Beat, 2> rows("rows");
    Stream<Beat, 2> spectra("spectra");
    const auto feed = [&] {
      for (Beat i = 0; i < in.size(); i += 4)
        rows.write(i * 0x0001000100010001 + 0x0003000200010000);
      Transform::flush(rows);
    };
    const auto collect = [&] {
      while (out.size() < in.size()) {
        const Beat row = spectra.read();
        for (unsigned shift = 0; shift < 64; shift += 16) out.push_back(row >> shift & 0xffff);
      }
    };
    PQ_STAGE(feed());
    PQ_STAGE(transform_polynomials<Transform, 2>(rows, spectra, count));
    PQ_STAGE(collect());
    PQ_JOIN();
    EXPECT_EQ(out, stepped<Transform>(in));
  }
  sim::set_stale_byte(0);
}

}  // namespace
}  // namespace pqaccel::kernel
