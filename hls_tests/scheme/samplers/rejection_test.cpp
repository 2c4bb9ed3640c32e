// The rejection trials on words that a generator would never give, and the forms outside the
// catalog.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/rejection_batches.hpp"
#include "host/model/testing/support.hpp"
#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/scheme/samplers/aimed_sampler.hpp"

namespace pqaccel::bench {
namespace {

using EdgePlanes = std::vector<std::vector<uint64_t>>;

// Words of every magnitude, near either end, and on and beside each entry of each base table.
EdgePlanes edge_planes(Random& random) {
  std::vector<constants::Tail> tails;
  for (const auto& tail : constants::kUnitTails) tails.push_back(tail);
  for (const auto& tail : constants::kBinaryTails) tails.push_back(tail);
  for (const auto& tail : constants::kFalconTails) tails.push_back(tail);
  for (uint64_t x = 0, sum = 0; x < 8; ++x) tails.push_back({sum += 1ULL << (63 - x * x), 1 << 15});

  EdgePlanes planes(layout::kMaxTrialWords, std::vector<uint64_t>(layout::kBlockTrials));
  for (size_t t = 0; t < layout::kBlockTrials; ++t) {
    for (auto& plane : planes) {
      const uint64_t small = random() >> 1 >> random() % 64;
      plane[t] = t % 3 == 0 ? random() : random() % 4 == 0 ? ~small : small;
    }
    if (t % 2 == 0) continue;
    const constants::Tail tail = tails[random() % tails.size()];
    planes[0][t] = tail.high64 - (random() % 4 == 0 ? 1 : 0);
    planes[1][t] = random() << 16 | ((tail.low16 - random() % 2) & 0xffff);
  }
  return planes;
}

template <unsigned Width, typename Attempt>
void expect_same_on_edges(const model::RejectionPlan& plan, Random& random, Attempt attempt) {
  const EdgePlanes planes = edge_planes(random);
  std::vector<int32_t> expected;
  for (size_t t = 0; t < layout::kBlockTrials; ++t) {
    kernel::Words<Width> row{};
    for (unsigned k = 0; k < Width; ++k) row[k] = planes[k][t];
    const kernel::Beat trial = attempt(row);
    if (kernel::high_half(trial) != 0) expected.push_back(static_cast<int32_t>(trial));
  }
  ASSERT_GT(expected.size(), 50U);
  std::vector<const uint64_t*> starts;
  for (const auto& plane : planes) starts.push_back(plane.data());
  model::test::on_every_unit([&] {
    layout::SampleBlock block{};
    model::routines<model::RejectionRoutines>().try_planes(plan, starts.data(), block);
    ASSERT_EQ(std::vector<int32_t>(block.samples, block.samples + block.count), expected);
  });
}

template <typename Rule>
void expect_rule_same_on_edges(const AimRange& range) {
  Random random(1);
  for (int repeat = 0; repeat < 100; ++repeat) {
    model::RejectionPlan plan = range.plan(range.least, 11);
    const layout::Aim aim = plan.aimed.aim = range.draw(random);
    const auto target = kernel::target_for<Rule>(aim.center, aim.width, plan.aimed.hiding, 11);
    expect_same_on_edges<layout::kAimedWords>(
        plan, random, [&](kernel::AimedWords row) { return verdict(Rule::propose(row, target)); });
  }
}

template <typename Trial>
void expect_trial_same_on_edges(const model::RejectionPlan& plan) {
  Batch batch = rejection_batch(plan, layout::kShakePrng, 0);
  kernel::Stream<kernel::Beat, 128> data("data");
  for (size_t i = kernel::beats_of<layout::SamplerHeader>(); i < batch.shared.size() / 8; ++i) {
    data.write(record_at<kernel::Beat>(batch.shared, i));
  }
  Trial trial{};
  trial.load(data);
  Random random(1);
  for (int repeat = 0; repeat < 10; ++repeat) {
    expect_same_on_edges<Trial::kWords>(plan, random, trial);
  }
}

TEST(RejectionTrials, MatchTheModelOnExtremeWords) {
  expect_rule_same_on_edges<kernel::GenericRule<kernel::CdtBase>>(kGenericAims);
  expect_rule_same_on_edges<kernel::GenericRule<kernel::CdtBase>>(kHiddenAims);
  expect_rule_same_on_edges<kernel::GenericRule<kernel::BinaryBase>>(kBinaryAims);
  expect_rule_same_on_edges<kernel::CosacRule>(kCosacAims);
  expect_rule_same_on_edges<kernel::FalconRule>(kFalconAims);
  for (const uint32_t k : {1U, 254U, layout::kMaxBernoulliK}) {
    expect_trial_same_on_edges<kernel::BernoulliTrial>(rough_bernoulli(k));
  }
  for (const double sigma : {1.0, 3.33, 0x1p20}) {
    expect_trial_same_on_edges<kernel::ZigguratTrial>(rough_ziggurat(sigma));
  }
}

TEST(RejectionTrials, TheBinaryBaseRunsOnTwoLanesOfThreeSponges) {
  using Sampler = kernel::AimedSampler<kernel::GenericRule<kernel::BinaryBase>>;
  for (const Batch& batch : aimed_batches(kBinaryAims)) {
    EXPECT_TRUE(core_matches_model(kernel::sampler_core<Sampler, 2, 3>, batch));
  }
}

// Fewer sponges than planes, as many, and more, with each generator.
TEST(RejectionTrials, TheSpongesDoNotChangeTheBytes) {
  using Bernoulli = kernel::TrialSampler<kernel::BernoulliTrial>;
  for (const uint32_t generator : {0, 1, 2}) {
    const Batch batch = rejection_batch(rough_bernoulli(254), generator, 4);
    EXPECT_TRUE(core_matches_model(kernel::sampler_core<Bernoulli, 1, 3>, batch));
    EXPECT_TRUE(core_matches_model(kernel::sampler_core<Bernoulli, 1, 8>, batch));
  }
  using Falcon = kernel::AimedSampler<kernel::FalconRule>;
  for (const Batch& batch : aimed_batches(kFalconAims)) {
    EXPECT_TRUE(core_matches_model(kernel::sampler_core<Falcon, 1, 1>, batch));
    EXPECT_TRUE(core_matches_model(kernel::sampler_core<Falcon, 1, 5>, batch));
  }
}

TEST(RejectionTrials, NoOutputDependsOnWhatMemoryHeldBefore) {
  const DirtyMemories dirty;
  EXPECT_TRUE(core_matches_model(kernel::sampler_core<kernel::AimedSampler<kernel::FalconRule>, 1>,
                                 aims_batch(kFalconAims, layout::kShakePrng, 1)));
}

// Five standard errors; the table base would give a variance 39% higher.
TEST(RejectionTrials, TheBinaryBaseNarrowsTheWidth) {
  const Batch batch = rejection_batch(kBinaryAims.plan(3.5, 0.25), layout::kTriviumPrng, 200);
  Aligned blocks = batch.expected();
  double count = 0, sum = 0, squares = 0;
  for (uint32_t item = 0; item < batch.count; ++item) {
    const auto& block = record_at<layout::SampleBlock>(blocks, item);
    for (uint32_t i = 0; i < block.count; ++i, ++count) {
      const double standard = (block.samples[i] - 0.25) / (3.5 * constants::kBinarySigma);
      sum += standard;
      squares += standard * standard;
    }
  }
  EXPECT_NEAR(sum / count, 0, 5 / std::sqrt(count));
  EXPECT_NEAR(squares / count, 1, 5 * std::sqrt(2 / count));
}

TEST(RejectionTrials, AnAimThatNeverAcceptsLeavesItsBlockShort) {
  AimRange hopeless = kFalconAims;
  Batch batch = aims_batch(hopeless, layout::kTriviumPrng, 1);
  hopeless.least = 0.03;  // acceptance is about 1%
  const Batch scarce = rejection_batch(hopeless.plan(1.5, 0), layout::kTriviumPrng, 1, true);
  batch.shared = scarce.shared;
  batch.model = scarce.model;
  Aligned written =
      run_core(kernel::sampler_core<kernel::AimedSampler<kernel::FalconRule>, 1>, batch);
  EXPECT_TRUE(agrees_with_model(written, batch));
  EXPECT_LT(record_at<layout::SampleBlock>(written).count, layout::kBlockTrials);
}

TEST(RejectionArithmetic, TheExponentialHasItsKnownValues) {
  const auto expect_power = [](uint64_t x, unsigned halvings, uint64_t mantissa) {
    EXPECT_EQ(kernel::exp_minus(x).halvings, halvings);
    EXPECT_EQ(kernel::exp_minus(x).mantissa, mantissa);
  };
  expect_power(0, 0, kernel::kOneQ56);
  expect_power(kernel::kOneQ56 / 2, 0, 0x9b4597e37cb050);
  expect_power(kernel::kOneQ56, 1, 0xbc5ab1b16779bf);
  expect_power(10 * kernel::kOneQ56, 14, 0xbe6bcdab23e4d9);
}

// Multiples of ln 2 and their neighbours, then random exponents.
RC_GTEST_PROP(RejectionArithmetic, TheExponentialMatchesTheModelToTheLastBit, (uint64_t seed)) {
  Random random(seed);
  std::vector<uint64_t> x(512), expected;
  for (size_t i = 0; i < x.size(); ++i) {
    x[i] = i < 252 ? (i + 1) / 2 * constants::kLn2 - i % 2 : random() % (88 * kernel::kOneQ56);
    expected.push_back(kernel::chance(kernel::exp_minus(x[i]), kernel::kOneQ63));
  }
  for (const model::VectorUnit unit : model::available_vector_units()) {
    std::vector<uint64_t> actual = x;
    model::routines<model::RejectionRoutines>(unit).exp_minus(actual.data(), actual.size());
    RC_ASSERT(actual == expected);
  }
}

RC_GTEST_PROP(RejectionArithmetic, TheInverseIsExact, (uint64_t mantissa)) {
  const double width = 1 + 0x1p-52 * static_cast<double>(mantissa >> 12);
  RC_ASSERT(kernel::inverse_mantissa(model::width_bits(width)) == model::inverse_of_width(width));
}

RC_GTEST_PROP(RejectionArithmetic, TheSquareRootIsRoundedDown, (uint64_t square)) {
  const model::Chance root = kernel::square_root(square), scaled = model::Chance{square} << 56;
  RC_ASSERT(root * root <= scaled && scaled < (root + 1) * (root + 1));
}

}  // namespace
}  // namespace pqaccel::bench
