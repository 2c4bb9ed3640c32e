// Signing's cycles may follow its rejection decisions, and nothing else that s, e1 and e2 decide.
#include "generated/tesla_types.hpp"
#include "hls_tests/scheme/tesla/workloads.hpp"
#include "hls_tests/support/launch.hpp"
#include "kernels/scheme/tesla/sign.hpp"

namespace pqaccel::bench {
namespace {

using kernel::Beat;
using kernel::Stream;

// No attempt is made in advance, so a signature's count of attempts tells every decision.
struct OneByOne : kernel::tesla::Attempts<RingTeslaIi, kernel::tesla::ByNtt<RingTeslaIi>> {
  static constexpr unsigned kFullRound = 1, kOverdue = kMaxAttempts;
};

// The control: a round starts one cycle later if the first coefficient of s is odd.
struct Leaky : OneByOne {
  static void run(Memories& memories, Stream<Beat>& in, Stream<Beat>& tickets,
                  Stream<Beat>& candidates, uint32_t shape, uint32_t first, uint32_t fresh,
                  uint32_t count) {
    kernel::sim::thread_clock().now += memories.secrets.column(0) % 2;
    OneByOne::run(memories, in, tickets, candidates, shape, first, fresh, count);
  }
};

// Keys with the same seeds, and so the same masks. The last has no secrets at all.
std::vector<layout::TeslaSignShared> keys_with_other_secrets(const TeslaSet& set) {
  std::vector<layout::TeslaSignShared> keys{
      key_pair(set, 1).signing, key_pair(set, 2).signing, {set.ring, {}}};
  for (layout::TeslaSignShared& each : keys) {
    std::copy_n(keys[0].key.key_digest, 32, each.key.key_digest);
    std::copy_n(keys[0].key.mask_key, 32, each.key.mask_key);
  }
  keys[0].key.s[0] = 1;
  return keys;
}

// For each key, a batch of the messages that take the same attempts under all of them.
std::vector<Batch> batches_with_the_same_decisions() {
  const TeslaSet& set = tesla_set(RingTeslaIi::kName);
  constexpr uint32_t kCandidates = 24;
  std::vector<Batch> batches;
  std::vector<Aligned> signatures;
  for (const layout::TeslaSignShared& key : keys_with_other_secrets(set)) {
    batches.push_back(sign_batch(set, key, kCandidates));
    signatures.push_back(batches.back().expected());
  }
  Aligned kept;
  for (uint32_t item = 0; item < kCandidates; ++item) {
    const auto agrees = [&](Aligned& other) {
      return record_at<layout::TeslaSignature>(other, item).attempts ==
             record_at<layout::TeslaSignature>(signatures[0], item).attempts;
    };
    if (std::all_of(signatures.begin(), signatures.end(), agrees)) {
      append(kept, record_at<layout::TeslaMessage>(batches[0].in, item));
    }
  }
  for (Batch& batch : batches) {
    batch.in = kept;
    batch.count = kept.size() / sizeof(layout::TeslaMessage);
  }
  return batches;
}

// The cycle in which each beat goes in, and each comes out.
template <typename Attempt>
std::vector<uint64_t> cycles_of(Batch batch) {
  Stream<Beat, 2> in("in"), out("out");
  std::vector<uint64_t> entries, exits;
  const auto feed = [&](Aligned& bytes) {
    for (size_t i = 0; i < bytes.size() / 8; ++i) {
      in.write(record_at<Beat>(bytes, i));
      entries.push_back(kernel::sim::cycles());
    }
  };
  Aligned written;
  const auto collect = [&] {
    while (written.size() < batch.count * batch.out_record_bytes) {
      append(written, out.read());
      exits.push_back(kernel::sim::cycles());
    }
  };
  PQ_STAGE(feed(batch.shared); feed(batch.in));
  PQ_STAGE(kernel::tesla::sign_core<Attempt>(in, out, batch.count));
  PQ_STAGE(collect());
  PQ_JOIN();
  EXPECT_TRUE(agrees_with_model(written, batch));
  entries.insert(entries.end(), exits.begin(), exits.end());
  return entries;
}

TEST(TeslaTiming, SigningTakesTheSameCyclesForAnySecretsThatGiveTheSameDecisions) {
  const std::vector<Batch> batches = batches_with_the_same_decisions();
  Aligned signatures = batches[0].expected();
  ASSERT_GE(batches[0].count, 8U);
  ASSERT_GT(attempts_in(signatures, batches[0].count), batches[0].count);
  const std::vector<uint64_t> cycles = cycles_of<OneByOne>(batches[0]);
  for (const size_t other : {1, 2}) {
    EXPECT_NE(batches[other].expected(), signatures);
    EXPECT_EQ(cycles_of<OneByOne>(batches[other]), cycles);
  }
}

TEST(TeslaTiming, AStallOnOneBitOfTheKeyIsSeen) {
  const std::vector<Batch> batches = batches_with_the_same_decisions();
  EXPECT_NE(cycles_of<Leaky>(batches[0]), cycles_of<Leaky>(batches[2]));
}

}  // namespace
}  // namespace pqaccel::bench
