#include <pthread.h>

#include <algorithm>

#include "host/model/polymul.hpp"
#include "host/model/sha3.hpp"
#include "host/model/tests/block_routines.hpp"
#include "host/model/tests/tesla_support.hpp"

namespace pqaccel::model::test {
namespace {

// Runs `body` on a zeroed stack, and counts the nonzero bytes that it leaves below its first
// frames.
size_t stack_residue(const std::function<void()>& body) {
  struct Job {
    const std::function<void()>& body;
    VectorUnit unit;
    SecretBytes stack;
    size_t residue;
  } job{body, active_vector_unit(), SecretBytes(size_t{1} << 18), 0};
  body();  // binds library calls, which takes stack of its own
  const auto start = [](void* argument) -> void* {
    Job& job = *static_cast<Job*>(argument);
    const ScopedVectorUnit scope(job.unit);
    job.body();
    const uint8_t* bottom = job.stack.data();
    const auto* top = static_cast<const uint8_t*>(__builtin_frame_address(0)) - 768;
    job.residue = top - bottom - std::count(bottom, top, 0);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  EXPECT_EQ(pthread_attr_setstack(&attributes, job.stack.data(), job.stack.size()), 0);
  EXPECT_EQ(pthread_create(&thread, &attributes, start, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return job.residue;
}

}  // namespace

TEST(Wiping, RoutinesOnSecretsLeaveTheStackClean) {
#if defined(__SANITIZE_ADDRESS__)
  GTEST_SKIP() << "ASan rearranges the stack";
#endif
  constexpr size_t kReturnAddresses = 32;  // of the wipe itself
  const TeslaSet& set = tesla_set("ring-tesla-ii");
  const auto seeds = tesla_seeds(9);
  const auto messages = tesla_messages(9);
  Records<uint32_t> operands(9 * 1024);
  std::generate(operands.begin(), operands.end(), [n = 0]() mutable { return n += 997; });
  SecretBytes out(9 * sizeof(layout::TeslaKeygenOutput));
  on_every_unit([&] {
    const std::pair<RecordFunction, const void*> cases[] = {
        {tesla_keygen(set, set.keygen_shared()), seeds.data()},
        {TeslaKey(set).sign, messages.data()},
        {dense_product({512, set.q, 0, {}}), operands.data()},
        {dense_product({512, set.q + 1, 0, {}}), operands.data()},
        {[](auto* in, auto* to, size_t count) { shake256_each(in, 64, to, 64, count); },
         seeds.data()}};
    for (const auto& item : cases) {
      const auto* in = static_cast<const uint8_t*>(item.second);
      EXPECT_LE(stack_residue([&] { item.first(in, out.data(), 9); }), kReturnAddresses)
          << "case " << &item - cases;
    }
    const size_t lengths[] = {32, 32};
    const auto unwiped = [&] {
      routines<BlockRoutines>().hash(136, 0x1f, seeds[0].seed, lengths, 2, out.data(), 32);
    };
    EXPECT_GT(stack_residue(unwiped), kReturnAddresses);
  });
}

}  // namespace pqaccel::model::test
