// The table samplers on uniforms that no generator would ever give: the ends of every leaf and of
// every CDT interval. Also the lanes, the sponges side by side, and the small forms.
#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/samplers/table_routines.hpp"
#include "host/model/testing/sampler_batches.hpp"
#include "host/model/testing/support.hpp"
#include "kernels/sampler/cdt_table.hpp"
#include "kernels/sampler/knuth_yao.hpp"
#include "kernels/sampler/knuth_yao_shuffle.hpp"
#include "kernels/sampler/sampler_core.hpp"

namespace pqaccel::bench {
namespace {

using model::Chance;

struct EdgeCases {
  std::vector<uint64_t> high, low;
  std::vector<uint32_t> magnitudes;
  Chance start = 0;

  // The next `chance` of the uniforms give `magnitude`.
  void add(Chance chance, uint32_t magnitude) {
    for (const Chance uniform : {start, start + chance - 1}) {
      high.push_back(static_cast<uint64_t>(uniform >> 64));
      low.push_back(static_cast<uint64_t>(uniform));
      magnitudes.push_back(magnitude);
    }
    start += chance;
  }

  void fill_the_block() {
    while (magnitudes.size() % layout::kBlockTrials != 0) {
      high.push_back(high[0]);
      low.push_back(low[0]);
      magnitudes.push_back(magnitudes[0]);
    }
  }
};

EdgeCases cdt_edges(const model::HalfTable& table) {
  EdgeCases edges;
  for (size_t row = 0; row < table.size(); ++row) edges.add(table[row], row);
  edges.fill_the_block();
  return edges;
}

EdgeCases leaf_edges(const model::HalfTable& table) {
  EdgeCases edges;
  for (Chance leaf = Chance{1} << 127; leaf != 0; leaf >>= 1) {
    for (size_t row = 0; row < table.size(); ++row) {
      if ((table[row] & leaf) != 0) edges.add(leaf, row);
    }
  }
  edges.fill_the_block();
  return edges;
}

std::vector<model::Convolution> edge_tables() {
  std::vector<model::Convolution> tables;
  for (const unsigned bits : {64, 128}) {
    for (const unsigned rows : {2, 9, 32, 33, 177, 256})
      tables.push_back(bell_table(bits, rows, 1));
  }
  // A tree that ends early, with three leaves.
  tables.push_back({64, {1}, {Chance{1} << 127, Chance{1} << 126, Chance{1} << 126}});
  return tables;
}

template <typename Table>
void expect_model_finds(const EdgeCases& edges, const model::Convolution& convolution,
                        model::TableRoutines::Magnitudes<Table> model::TableRoutines::*routine) {
  const auto table = std::make_unique<Table>();
  model::fill_table(*table, convolution);
  model::test::on_every_unit([&] {
    std::vector<uint32_t> found(edges.magnitudes.size());
    const uint64_t* const uniforms[] = {edges.high.data(), edges.low.data()};
    (model::routines<model::TableRoutines>().*routine)(*table, uniforms, convolution.bits / 64,
                                                       found.size(), found.data());
    EXPECT_EQ(found, edges.magnitudes);
  });
}

struct EdgeRows {
  const EdgeCases& edges;
  unsigned bits;
  size_t next = 0;

  kernel::Words<2> read() {
    const size_t i = next++;
    return {{edges.high[i], bits == 128 ? edges.low[i] : 0}};
  }
};

template <typename Table>
void expect_kernel_finds(const EdgeCases& edges, const model::Convolution& convolution,
                         TableMethod method) {
  Aligned shared = table_batch(method, convolution, 0, 0).shared;
  const auto table = std::make_unique<Table>();
  kernel::Stream<kernel::Beat, 2> data("data");
  const auto load = [&] { table->load(kernel::TableShape(data), data); };
  PQ_STAGE(for (size_t i = kernel::beats_of<layout::SamplerHeader>(); i < shared.size() / 8; ++i)
               data.write(record_at<kernel::Beat>(shared, i)));
  PQ_STAGE(load());
  PQ_JOIN();
  EdgeRows rows{edges, convolution.bits};
  std::vector<uint32_t> found;
  for (unsigned magnitude = 0; found.size() < edges.magnitudes.size();) {
    if (table->step(rows, magnitude)) found.push_back(magnitude);
  }
  EXPECT_EQ(found, edges.magnitudes);
}

TEST(TableSamplers, TheCdtIsRightAtEveryBoundary) {
  for (const model::Convolution& table : edge_tables()) {
    const EdgeCases edges = cdt_edges(table.table);
    expect_model_finds(edges, table, &model::TableRoutines::cdt_magnitudes);
    expect_kernel_finds<kernel::PipelinedCdt<>>(edges, table, model::cdt_sampler);
    expect_kernel_finds<kernel::SerialCdt<2, 8>>(edges, table, model::cdt_sampler);
  }
}

TEST(TableSamplers, KnuthYaoIsRightAtBothEndsOfEveryLeaf) {
  for (const model::Convolution& table : edge_tables()) {
    const EdgeCases edges = leaf_edges(table.table);
    expect_model_finds(edges, table, &model::TableRoutines::knuth_yao_magnitudes);
    expect_model_finds(edges, table, &model::TableRoutines::walk_magnitudes);
    expect_kernel_finds<kernel::KnuthYao<>>(edges, table, model::knuth_yao_sampler);
    expect_kernel_finds<kernel::KnuthYaoWalk>(edges, table, model::shuffled_sampler);
  }
}

using CdtSampler = kernel::TableSampler<kernel::PipelinedCdt<>>;

TEST(TableSamplers, LanesAndSpongesDoNotChangeTheBytes) {
  for (const uint32_t count : {0, 1, 7}) {
    for (const unsigned bits : {64, 128}) {
      const Batch batch =
          table_batch(model::cdt_sampler, bell_table(bits, 40, 2), count % 3 + bits / 128, count);
      EXPECT_TRUE(core_matches_model(kernel::sampler_core<CdtSampler, 4>, batch));
      EXPECT_TRUE(core_matches_model(kernel::sampler_core<CdtSampler, 2, 2>, batch));
    }
  }
}

TEST(TableSamplers, TheSmallFormsGiveTheSameBytes) {
  const model::Convolution table = bell_table(64, 31, 2);
  EXPECT_TRUE(core_matches_model(kernel::sampler_core<kernel::TableSampler<kernel::SerialCdt<>>, 1>,
                                 table_batch(model::cdt_sampler, table, 0, 2)));
  EXPECT_TRUE(
      core_matches_model(kernel::sampler_core<kernel::TableSampler<kernel::KnuthYao<1, 5>>, 1>,
                         table_batch(model::knuth_yao_sampler, table, 0, 2)));
}

TEST(TableSamplers, NoOutputDependsOnWhatMemoryHeldBefore) {
  const auto check = [](Core core, TableMethod method) {
    for (const Batch& batch : table_batches(method)) {
      const DirtyMemories dirty;
      EXPECT_TRUE(core_matches_model(core, batch));
    }
  };
  check(kernel::sampler_core<CdtSampler, 1, 2>, model::cdt_sampler);
  check(kernel::sampler_core<kernel::TableSampler<kernel::KnuthYao<>>, 1>,
        model::knuth_yao_sampler);
  check(kernel::sampler_core<kernel::ShuffledSampler, 1>, model::shuffled_sampler);
}

}  // namespace
}  // namespace pqaccel::bench
