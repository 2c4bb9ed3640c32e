#include <gtest/gtest.h>

#include <set>

#include "host/openssl/tests/program.hpp"

namespace pqaccel::testing {
namespace {

TEST(Gathering, ALoneCallRunsAlone) {
  const Library library;
  const Pkey key = library.generate("ML-DSA-44");
  library.sign(key, {});
  run_as_jobs(1, [&](size_t /*job*/) { library.sign(key, {}); });
  EXPECT_EQ(library.counter("cpu-batched-calls"), 0U);
}

TEST(Gathering, JobsShareBatchesAndEachGetsItsOwnSignature) {
  const Library library;
  const Pkey keys[] = {library.generate("ML-DSA-65"), library.generate("ML-DSA-65"),
                       library.generate("ML-DSA-87")};
  const auto message = [](size_t job) { return Bytes(job % 10, 1); };
  std::vector<Bytes> signatures(64);
  run_as_jobs(64, [&](size_t job) { signatures[job] = library.sign(keys[job % 3], message(job)); });
  EXPECT_EQ(library.counter("cpu-batched-calls"), 64U);
  EXPECT_EQ(std::set<Bytes>(signatures.begin(), signatures.end()).size(), 64U);
  for (size_t job = 0; job < 64; ++job) {
    EXPECT_TRUE(library.verify(keys[job % 3], message(job), signatures[job])) << job;
  }
}

// OpenSSL gives a job 32 KiB with no guard page, and libssl and the program need their share.
TEST(Gathering, ABatchLeavesAQuarterOfAJobsStack) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan's frames are larger";
#endif
  constexpr size_t kPainted = 30 << 10, kOwnFrame = 512;
  const auto deepest = [](const std::function<void()>& work) {
    size_t most = 0;
    run_as_jobs(20, [&](size_t /*job*/) {
      volatile uint8_t* top = static_cast<uint8_t*>(__builtin_frame_address(0));
      size_t depth = kOwnFrame;
      while (depth < kPainted) *(top - ++depth) = 0xa5;
      work();
      while (*(top - depth) == 0xa5) --depth;
      most = std::max(most, depth);
    });
    return most;
  };
  const Library library;
  const Pkey signing = library.generate("ML-DSA-87"), kem = library.generate("SecP384r1MLKEM1024");
  const size_t used = deepest([&] {
    must(library.verify(signing, {}, library.sign(signing, {})));
    library.decapsulate(kem, library.encapsulate(kem).sent);
  });
  RecordProperty("stack", std::to_string(used));
  EXPECT_LT(used, 24U << 10);
  EXPECT_GT(deepest([] { OPENSSL_cleanse(alloca(25 << 10), 25 << 10); }), 24U << 10);
}

TEST(Gathering, AJobThatIsNotResumedHoldsNobodyUp) {
  const Library library("threads = 1");
  const Pkey key = library.generate("ML-DSA-44");
  std::function<void()> sign = [&] { must(library.verify(key, {}, library.sign(key, {}))); };
  const auto body = [](void* work) {
    return static_cast<int>(failure_of(**static_cast<std::function<void()>**>(work)).empty());
  };
  const std::shared_ptr<ASYNC_WAIT_CTX> waiting(ASYNC_WAIT_CTX_new(), ASYNC_WAIT_CTX_free);
  ASYNC_JOB* job = nullptr;
  int result = 0;
  auto* work = &sign;
  const auto step = [&] {
    return ASYNC_start_job(&job, waiting.get(), &result, body, &work, sizeof(void*));
  };
  ASSERT_EQ(step(), ASYNC_PAUSE);
  sign();
  EXPECT_EQ(library.counter("cpu-batched-calls"), 2U);
  EXPECT_EQ(step(), ASYNC_FINISH);
  EXPECT_EQ(result, 1);
}

}  // namespace
}  // namespace pqaccel::testing
