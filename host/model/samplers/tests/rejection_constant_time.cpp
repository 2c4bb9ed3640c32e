#include "host/model/testing/rejection_batches.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {
namespace {

// `make` gives a batch of one block from a header whose key is secret. Its payload becomes so.
template <typename Make>
void expect_only_verdicts_leak(const Make& make) {
  on_every_unit([&] {
    layout::SamplerHeader header = bench::sampler_header(layout::kTriviumPrng);
    mark_secret(header.key);
    const bench::Batch batch = make(header);
    mark_secret(ByteView(batch.in).slice(sizeof(layout::SamplerInput),
                                         batch.in.size() - sizeof(layout::SamplerInput)));
    bench::Aligned out;
    EXPECT_EQ(count_leaks([&] { out = batch.expected(); }), 0u);
    EXPECT_TRUE(depends_on_secret(ByteView(out).slice(64, 4)));
    EXPECT_GT(count_leaks_without_declassifying([&] { batch.expected(); }), 0u);
  });
}

bench::Batch block_of(layout::SamplerHeader& header, const RejectionPlan& plan, bool takes_aims) {
  const SamplerProgram program = rejection_sampler(header, plan, takes_aims);
  return bench::sampler_batch(header, program.parameters, program.model, 1);
}

}  // namespace

TEST(ConstantTime, BernoulliAndZiggurat) {
  for (const RejectionPlan& plan : {bench::rough_bernoulli(254), bench::rough_ziggurat(215)}) {
    mark_secret(bytes_of(plan.aimed.center));
    expect_only_verdicts_leak([&](auto& header) { return block_of(header, plan, false); });
  }
}

// The width steers no branch even where it is public; there it shows in the share accepted.
TEST(ConstantTime, SamplersWithSecretCentresAndWidths) {
  for (const bench::AimRange& range : {bench::kGenericAims, bench::kHiddenAims, bench::kBinaryAims,
                                       bench::kCosacAims, bench::kFalconAims}) {
    double aim[] = {range.most, -7.3};
    mark_secret(bytes_of(aim));
    RejectionPlan plan;
    EXPECT_EQ(count_leaks([&] { plan = range.plan(aim[0], aim[1]); }), 0u);
    expect_only_verdicts_leak([&](auto& header) { return block_of(header, plan, false); });
    expect_only_verdicts_leak([&](auto& header) {
      bench::Batch batch = block_of(header, plan, true);
      batch.in = bench::aims_batch(range, layout::kTriviumPrng, 1).in;
      return batch;
    });
  }
}

TEST(ConstantTime, GLatticeWithSecretSyndromes) {
  expect_only_verdicts_leak([](auto& header) {
    const SamplerProgram program = lattice_sampler(header, lattice_parameters(97, 5, 100));
    bench::Batch batch = bench::lattice_batch(97, 5, 100, layout::kTriviumPrng, 1);
    batch.model = program.model;
    return batch;
  });
}

}  // namespace pqaccel::model::test
