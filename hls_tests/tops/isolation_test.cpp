// Launches do not affect one another, whether they follow each other or run at once.
#include <thread>

#include "hls_tests/support/run_core.hpp"

PQ_DECLARE_TOP(sha3_v1);
PQ_DECLARE_TOP(comba_v1);
PQ_DECLARE_TOP(sparse_v1);
PQ_DECLARE_TOP(ring_tesla_ii_keygen_v1);
PQ_DECLARE_TOP(ring_tesla_ii_sign_v1);
PQ_DECLARE_TOP(ring_tesla_ii_verify_v1);

namespace pqaccel::bench {
namespace {

template <typename Run>
bool shows_stale_memory(Run run) {
  kernel::sim::set_stale_byte(0x5b);
  const Aligned after_a_secret = run();
  kernel::sim::set_stale_byte(0);
  return run() != after_a_secret;
}

// Replaces every record by noise, which puts lengths, rates and coefficients out of range.
template <typename Top>
bool shows_stale_memory(Top top, Batch batch) {
  if (shows_stale_memory([&] { return launch(top, batch); })) return true;
  Random random(1);
  randomize(batch.in.data(), batch.in.size(), random);
  return shows_stale_memory([&] { return launch(top, batch); });
}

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
