#include "host/base/fork.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <set>
#include <thread>

#include "pqaccel/pqaccel.hpp"

namespace pqaccel {
namespace {

Accelerator seeded_cpu() {
  Options options;
  options.backend = BackendKind::kCpu;
  options.seed = Seed{1};
  return Accelerator(options);
}

// Empty if the child hangs or fails.
std::string from_child(const std::function<std::string()>& work) {
  int ends[2];
  if (pipe(ends) != 0) return "";
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const std::string text = work();
    _exit(write(ends[1], text.data(), text.size()) < 0 ? 1 : 0);
  }
  close(ends[1]);
  waitpid(child, nullptr, 0);
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(0, read(ends[0], text.data(), text.size())));
  close(ends[0]);
  return text;
}

std::string next_key(Accelerator& accelerator) {
  return accelerator.keygen("ml-dsa-44").secret_key.serialize();
}

std::string next_samples(Accelerator& accelerator) {
  Distribution distribution;
  distribution.sigma = 3;
  const std::vector<int32_t> samples = accelerator.sample(distribution, 64);
  return {samples.begin(), samples.end()};
}

TEST(Fork, ChildrenOfASeededAcceleratorRepeatNeitherItNorEachOther) {
  for (const auto next : {next_key, next_samples}) {
    Accelerator accelerator = seeded_cpu(), unforked = seeded_cpu();
    const auto draw = [&] { return next(accelerator); };
    const std::string first = from_child(draw), second = from_child(draw), parent = draw();
    EXPECT_EQ(std::set<std::string>({"", first, second, parent}).size(), 4U);
    EXPECT_EQ(parent, next(unforked));
    EXPECT_EQ(parent, from_child([&] {
                Accelerator own = seeded_cpu();
                return next(own);
              }));
  }
}

TEST(Fork, NoTwoProcessesOrCallsShareSamplesThatWereDrawnAhead) {
  Options options;
  options.backend = BackendKind::kCpu;
  Accelerator accelerator(options);
  const auto draw = [&] { return next_samples(accelerator); };
  std::set<std::string> seen{""};
  for (int call = 0; call < 300; ++call) seen.insert(draw());
  seen.insert({from_child(draw), from_child(draw), draw()});
  EXPECT_EQ(seen.size(), 304U);
}

TEST(Fork, AChildWorksThoughAnotherThreadWasInACall) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan's allocator does not release its locks in a child";
#endif
  Accelerator accelerator = seeded_cpu();
  std::atomic<bool> done{false};
  std::thread busy([&] {
    while (!done) next_key(accelerator), next_samples(accelerator);
  });
  for (int i = 0; i < 20; ++i) {
    EXPECT_NE(from_child([&] { return next_key(accelerator) + next_samples(accelerator); }), "");
  }
  done = true;
  busy.join();
}

TEST(Fork, WaitsForAShield) {
  std::atomic<int> stage{0};
  std::thread shielded([&] {
    const ForkShield shield;
    stage = 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const ForkShield nested;
    stage = 2;
  });
  while (stage == 0) std::this_thread::yield();
  EXPECT_EQ(from_child([&] { return std::to_string(stage); }), "2");
  shielded.join();
}

}  // namespace
}  // namespace pqaccel
