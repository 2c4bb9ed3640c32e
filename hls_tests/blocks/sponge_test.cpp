// The streaming sponge, and the uniform entries that are drawn with it, against the model's SHA-3.
#include <gtest/gtest.h>

#include "hls_tests/support/audit.hpp"
#include "host/model/testing/batches.hpp"
#include "kernels/sampler/uniform.hpp"

namespace pqaccel::bench::sponge_test {

using namespace kernel;
using Beats = std::vector<Beat>;

Beats model_hash(HashFunction function, const Beats& input, uint32_t bytes, unsigned out_beats) {
  const layout::Sha3Shared shared{512, layout::padded_bytes(8 * out_beats), {}};
  Batch batch(shared, 1, sizeof(layout::Sha3Output) + shared.output_bytes, model::sha3(shared));
  layout::Sha3Input header{};
  header.rate_bytes = 8 * function.rate_beats;
  header.suffix = function.suffix;
  header.length = bytes;
  append(batch.in, header);
  for (size_t i = 0; i < 64; ++i) append(batch.in, i < input.size() ? input[i] : 0);
  Aligned out = batch.expected();
  const Beat* first = &record_at<Beat>(out, beats_of<layout::Sha3Output>());
  return {first, first + out_beats};
}

// Runs a stage between a source and a sink, which take no time.
template <typename Out, typename Stage>
std::vector<Out> through(Stage stage, const Beats& in, size_t out_words) {
  start_audit({false, false, {{"in", in.size()}, {"out", out_words + 1}}, {}});
  Stream<Beat, 2> source("in");
  Stream<Out, 2> sink("out");
  for (const Beat beat : in) source.write(beat);
  PQ_STAGE(stage(source, sink));
  PQ_JOIN();
  EXPECT_EQ(audit_record().faults, std::set<std::string>());
  std::vector<Out> out;
  while (out.size() < out_words) out.push_back(sink.read());
  return out;
}

TEST(Sponge, HashesEveryLengthWithEachFunction) {
  Random random(1);
  Beats jobs, expected;
  for (uint32_t bytes = 0; bytes <= 2 * 168 + 1; ++bytes) {
    for (const HashFunction function : {kShake128, kShake256, kSha3Of256Bits, kSha3Of512Bits}) {
      Beats input(divide_up(bytes, 8));
      for (Beat& beat : input) beat = random();
      const unsigned out_beats = 1 + random() % 45;
      jobs.push_back(hash_job(function, bytes, out_beats) | (random() % 3 == 0 ? kFlushHash : 0));
      jobs.insert(jobs.end(), input.begin(), input.end());
      for (const Beat beat : model_hash(function, input, bytes, out_beats))
        expected.push_back(beat);
    }
  }
  jobs.push_back(kEndOfHashes);
  EXPECT_EQ(through<Beat>(hash_jobs<kShake128RateBeats>, jobs, expected.size()), expected);
}

TEST(Sponge, Takes26CyclesABlock) {
  through<Beat>(hash_jobs<>, {hash_job(kShake256, 0, 17 * 100), kEndOfHashes}, 17 * 100);
  EXPECT_EQ(audit_record().stages.at(1).busy, 26 * 102 + 3U);
}

// Returns how many blocks the slowest entry took.
template <uint32_t Q, unsigned Stride, unsigned Lanes>
unsigned expect_entries_to_match(std::initializer_list<uint32_t> runs) {
  using Rule = UniformRule<Q, Stride>;
  Random random(Q);
  Beats seeds;
  std::vector<uint32_t> expected, actual;
  unsigned most_blocks = 0;
  for (const uint32_t entries : runs) {
    seeds.push_back(entries);
    for (uint32_t entry = 0; entry < entries; ++entry) {
      const Beats seed{random(), random(), random(), random(), random() & 0xffff};
      seeds.insert(seeds.end(), seed.begin(), seed.end());
      const Beats bits = model_hash(kShake128, seed, kEntrySeedBytes, 12 * kShake128RateBeats);
      for (unsigned at = 0, found = 0; found < 256; at += Stride) {
        const Beat candidate = beat_across(bits.at(at / 64), bits.at(at / 64 + 1), at % 64);
        if (Rule::accepts(candidate))
          expected.push_back(candidate & low_mask(Rule::kBits)), ++found;
        most_blocks = std::max(most_blocks, at / (64 * kShake128RateBeats) + 1);
      }
    }
  }
  seeds.push_back(0);
  for (const auto& row : through<Row<Rule::kBits, Lanes>>(sample_entries<Rule, Lanes>, seeds,
                                                          expected.size() / Lanes)) {
    for (unsigned lane = 0; lane < Lanes; ++lane) actual.push_back(row[lane]);
  }
  EXPECT_EQ(actual, expected);
  return most_blocks;
}

TEST(UniformEntries, MatchPlainRejectionAt28CyclesABlock) {
  EXPECT_EQ((expect_entries_to_match<3329, 12, 4>({400})), 4U);
  EXPECT_LT(audit_record().stages.at(3).busy, 400 * 3 * 28 * 1.01);
  EXPECT_EQ((expect_entries_to_match<3329, 12, 2>({1, 2, 9})), 3U);
  EXPECT_EQ((expect_entries_to_match<8380417, 24, 4>({30, 1})), 5U);
  EXPECT_EQ((expect_entries_to_match<8380417, 24, 2>({})), 0U);
}

// Smaller moduli make the extra blocks common, and then several in a row.
TEST(UniformEntries, GoBackForAsManyBlocksAsTheyNeed) {
  EXPECT_EQ((expect_entries_to_match<3121, 12, 4>({50, 1, 1, 1, 2, 3})), 4U);
  EXPECT_GE((expect_entries_to_match<2053, 12, 4>({20, 1})), 5U);
  EXPECT_GE((expect_entries_to_match<4500007, 24, 4>({10, 1})), 9U);
}

}  // namespace pqaccel::bench::sponge_test
