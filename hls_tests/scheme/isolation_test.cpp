// Launches do not affect one another, whether they follow each other or run at once.
#include <thread>

#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_DECLARE_TOP(sha3_v1);
PQ_DECLARE_TOP(comba_v1);
PQ_DECLARE_TOP(sparse_v1);
PQ_DECLARE_TOP(ring_tesla_ii_keygen_v1);
PQ_DECLARE_TOP(ring_tesla_ii_sign_v1);
PQ_DECLARE_TOP(ring_tesla_ii_verify_v1);
PQ_DECLARE_TOP(keystream_v1);
PQ_DECLARE_TOP(binomial_v1);
PQ_DECLARE_TOP(bernoulli_v1);
PQ_DECLARE_TOP(ziggurat_v1);
PQ_DECLARE_TOP(generic_v1);
PQ_DECLARE_TOP(cosac_v1);
PQ_DECLARE_TOP(falcon_v1);
PQ_DECLARE_TOP(g_lattice_v1);
PQ_DECLARE_TOP(sampler_z_v1);

namespace pqaccel::bench {
namespace {

TEST(Isolation, NoOutputDependsOnWhatMemoryHeldBefore) {
  const TeslaSet& set = tesla_set("ring-tesla-ii");
  EXPECT_FALSE(shows_stale_memory(sha3_v1, sha3_batch(192, 192, 40)));
  EXPECT_FALSE(shows_stale_memory(comba_v1, comba_batch(16, 12289, 3)));
  EXPECT_FALSE(
      shows_stale_memory(ring_tesla_ii_keygen_v1, keygen_batch(set, set.keygen_shared(), 2)));
  EXPECT_FALSE(
      shows_stale_memory(ring_tesla_ii_sign_v1, sign_batch(set, key_pair(set).signing, 3)));
  EXPECT_FALSE(shows_stale_memory(ring_tesla_ii_verify_v1, verify_batch(set, 3)));
  Batch overweight = sparse_batch(16, 12289, 16, 3);
  record_at<layout::PolymulShared>(overweight.shared).weight = 1000;
  EXPECT_FALSE(shows_stale_memory(sparse_v1, overweight));
}

TEST(Isolation, NoSampleDependsOnWhatMemoryHeldBefore) {
  constexpr uint32_t kPrng = layout::kTriviumPrng;
  EXPECT_FALSE(shows_stale_memory(keystream_v1, keystream_batch(64, 3)));
  EXPECT_FALSE(shows_stale_memory(binomial_v1, binomial_batch(5, kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(bernoulli_v1, rejection_batch(rough_bernoulli(254), kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(ziggurat_v1, rejection_batch(rough_ziggurat(215), kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(generic_v1, aims_batch(kHiddenAims, kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(cosac_v1, aims_batch(kCosacAims, kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(falcon_v1, aims_batch(kFalconAims, kPrng, 1)));
  EXPECT_FALSE(
      shows_stale_memory(generic_v1, rejection_batch(kGenericAims.plan(3, 0.5), kPrng, 2)));
  EXPECT_FALSE(shows_stale_memory(g_lattice_v1, lattice_batch(1000, 10, 101, kPrng, 1)));
  EXPECT_FALSE(shows_stale_memory(sampler_z_v1, sampler_z_batch(20)));
}

void echo_unwritten_memory(kernel::Stream<kernel::Beat>& in, kernel::Stream<kernel::Beat>& out,
                           uint32_t /*count*/) {
  volatile kernel::Beat memory[8192];
  out.write(+memory[in.read()]);  // NOLINT: the fault that the check must catch
}

TEST(Isolation, AReadOfStaleMemoryIsCaught) {
  const Batch batch(uint64_t{0}, 1, 8, nullptr);
  EXPECT_TRUE(shows_stale_memory([&] { return run_core(echo_unwritten_memory, batch); }));
}

TEST(Isolation, SizesThatDisagreeThrowOutOfTheTop) {
  Batch batch = comba_batch(16, 12289, 2);
  ++batch.count;
  EXPECT_THROW(launch(comba_v1, batch), kernel::sim::StreamError);
  batch.count -= 2;
  EXPECT_THROW(launch(comba_v1, batch), kernel::sim::StreamError);
}

TEST(Isolation, ThreadsLaunchAtOnce) {
  const TeslaSet& set = tesla_set("ring-tesla-ii");
  std::vector<std::thread> threads;
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    threads.emplace_back([&set, seed] {
      EXPECT_TRUE(
          matches_model(ring_tesla_ii_sign_v1, sign_batch(set, key_pair(set, seed).signing, 4)));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace pqaccel::bench
