#include "host/model/testing/sampler_batches.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {
namespace {

// The key and the centre are secret, and so every random word and sample.
template <typename Make>
unsigned sampler_leaks(uint32_t generator, const Make& make) {
  layout::SamplerHeader header = bench::sampler_header(generator);
  int32_t center = 3;
  mark_secret(header.key);
  mark_secret(bytes_of(center));
  const SamplerProgram program = make(header, center);
  const Records<layout::SamplerInput> in(2);
  Records<layout::SampleBlock> out;
  const unsigned leaks = count_leaks([&] { out = run<layout::SampleBlock>(program.model, in); });
  EXPECT_TRUE(depends_on_secret(bytes_of(out[1].samples[0])));
  return leaks;
}

unsigned table_leaks(bench::TableMethod method, Convolution table, uint32_t generator) {
  return sampler_leaks(generator, [&](layout::SamplerHeader& header, int32_t center) {
    table.center = center;
    return method(header, table);
  });
}

TEST(ConstantTime, TableSamplersHideTheirSamplesAndTheShuffledOneDoesNot) {
  on_every_unit([] {
    for (const bench::TableMethod method : {cdt_sampler, knuth_yao_sampler}) {
      EXPECT_EQ(table_leaks(method, bench::bell_table(64, 31, 1), layout::kShakePrng), 0u);
      EXPECT_EQ(table_leaks(method, bench::bell_table(64, 177, 2), layout::kAesPrng), 0u);
      EXPECT_EQ(table_leaks(method, bench::bell_table(128, 90, 4), layout::kTriviumPrng), 0u);
    }
    EXPECT_GT(table_leaks(shuffled_sampler, bench::bell_table(64, 31, 1), layout::kShakePrng), 0u);
  });
}

TEST(ConstantTime, TheBinomialSamplerHidesItsSamples) {
  on_every_unit([] {
    for (const unsigned eta : {2, 8, 11, 32}) {
      const auto make = [&](layout::SamplerHeader& header, int32_t center) {
        return binomial_sampler(header, eta, center);
      };
      EXPECT_EQ(sampler_leaks(eta % 3, make), 0u);
    }
  });
}

}  // namespace
}  // namespace pqaccel::model::test
