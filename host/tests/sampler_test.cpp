#include <gtest/gtest.h>

#include <cmath>

#include "host/format/hex.hpp"
#include "host/format/histogram.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/sampler/gaussian_table.hpp"
#include "host/sampler/keystream.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {
namespace {

Accelerator seeded_sampler() {
  Options options;
  options.backend = BackendKind::kCpu;
  options.seed = Seed{7};
  return Accelerator(options);
}

Distribution with_sigma(double sigma) {
  Distribution distribution;
  distribution.sigma = sigma;
  return distribution;
}

// Samples cannot show an error in a table's last bits. The digests come from Python's decimal
// arithmetic: the sum over rows of (2 row + 1) * chance, modulo 2^bits.
TEST(GaussianTable, HoldsTheExactValues) {
  EXPECT_EQ(static_cast<uint64_t>(gaussian_table(3.33, 64).table[1] >> 64), 0x3aa270194919f56aU);
  const struct {
    double sigma;
    unsigned bits;
    size_t rows;
    uint64_t high, low;
  } cases[] = {{0.25, 64, 3, 0x57e16bfa2e9876, 0x0},
               {3.33, 128, 44, 0x46176d9986e89798, 0xdccb0c526a78b9a},
               {19.5, 128, 256, 0x1c555b7439f185e1, 0x8537bcba1c9c498},
               {215, 64, 177, 0xe1ba2a2e7dc6ae2, 0x0},
               {215, 128, 99, 0xf6a872754be86819, 0xa16ecb74ea1f94c6},
               {10000, 64, 140, 0x6ce3e5d3ea459922, 0x0}};
  for (const auto& [sigma, bits, rows, high, low] : cases) {
    const model::HalfTable table = gaussian_table(sigma, bits).table;
    model::Chance digest = 0;
    for (size_t row = 0; row < table.size(); ++row) digest += (2 * row + 1) * table[row];
    EXPECT_EQ(table.size(), rows) << sigma;
    EXPECT_TRUE(digest == (model::Chance{high} << 64 | low)) << sigma;
  }
}

TEST(GaussianTable, EveryWidthFitsTheKernels) {
  for (const unsigned bits : {64, 128}) {
    for (int step = 0; step <= 200; ++step) {
      const double sigma = kMinTableSigma * std::pow(kMaxTableSigma / kMinTableSigma, step / 200.0);
      const model::Convolution convolution = gaussian_table(sigma, bits);
      EXPECT_LE(convolution.weights.size(), layout::kMaxDraws) << sigma;
      EXPECT_LE(convolution.table.size(), layout::kMaxTableRows) << sigma;
      EXPECT_GE(convolution.table.size(), 2U) << sigma;
    }
  }
}

TEST(Histogram, CountsPast32BitsAndSorts) {
  Histogram histogram;
  for (int i = 0; i < 32; ++i) histogram.add(-1, uint64_t{1} << 31);
  histogram.add(INT32_MAX, 1);
  histogram.add(INT32_MIN, 2);
  std::vector<std::pair<int32_t, uint64_t>> rows;
  histogram.for_each([&](int32_t value, uint64_t count) { rows.emplace_back(value, count); });
  EXPECT_EQ(rows, (decltype(rows){{INT32_MIN, 2}, {-1, uint64_t{1} << 36}, {INT32_MAX, 1}}));
}

TEST(Keystream, GivesTheAnswerInFips197AndChecksSizes) {
  const std::unique_ptr<Backend> backend = open_cpu_backend(1);
  Executor& executor = backend->executor(0);
  Bytes key(32), iv(16);
  for (size_t i = 0; i < 32; ++i) key[i] = i;
  for (size_t i = 0; i < 16; ++i) iv[i] = 0x11 * i;
  EXPECT_EQ(to_hex(keystream(executor, layout::kAesPrng, key, iv, 16)),
            "8ea2b7ca516745bfeafc49904b496089");
  EXPECT_THROW(keystream(executor, layout::kTriviumPrng, key, iv, 16), InputError);
  EXPECT_THROW(keystream(executor, layout::kAesPrng, key, iv, kMaxKeystreamBytes + 1), InputError);
}

TEST(Sampling, ASeededAcceleratorRepeatsItsRunButNotItsSamples) {
  Accelerator first = seeded_sampler(), second = seeded_sampler();
  const std::vector<int32_t> samples = first.sample(with_sigma(215), 2000);
  EXPECT_EQ(samples.size(), 2000U);
  EXPECT_EQ(second.sample(with_sigma(215), 2000), samples);
  const std::vector<int32_t> later = first.sample(with_sigma(215), 2000);
  EXPECT_EQ(std::search(samples.begin(), samples.end(), &later[0], &later[8]), samples.end());
  EXPECT_EQ(second.sample(with_sigma(215), 2000), later);
  EXPECT_THROW(first.sample(with_sigma(std::nan("")), 1), InputError);
}

TEST(Sampling, TakesACenterAndAWidthForEachSample) {
  Accelerator accelerator = seeded_sampler();
  Distribution distribution;
  distribution.sigma_min = 2;
  const std::vector<int32_t> samples =
      accelerator.sample_each(distribution, {-1e6, 0.5, 1e6}, {2, 3, 4});
  ASSERT_EQ(samples.size(), 3U);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(samples[i], 1e6 * (i - 1), 40);
  EXPECT_THROW(accelerator.sample_each(distribution, {0, 0}, {2}), InputError);
  EXPECT_THROW(accelerator.sample_each(distribution, {0}, {1.9}), InputError);
  EXPECT_THROW(accelerator.sample_each(distribution, {0}, {std::nan("")}), InputError);
  EXPECT_THROW(accelerator.sample_each(distribution, {std::nan("")}, {2}), InputError);
}

TEST(Sampling, GivesAPreimageOfEachSyndrome) {
  const std::vector<int32_t> rows =
      seeded_sampler().sample_g_lattice(with_sigma(100), 12289, 2, {5, 77});
  ASSERT_EQ(rows.size(), 28U);
  int64_t sums[2] = {-5, -77};
  for (size_t i = 0; i < rows.size(); ++i) sums[i / 14] += rows[i] * (int64_t{1} << i % 14);
  EXPECT_EQ(sums[0] % 12289, 0);
  EXPECT_EQ(sums[1] % 12289, 0);
}

}  // namespace
}  // namespace pqaccel
