// What servers do: threads, forks, and loading again.
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <atomic>
#include <set>

#include "host/openssl/tests/crowd.hpp"

namespace pqaccel::testing {
namespace {

TEST(Process, ThreadsBeyondTheCoresAreGathered) { crowd_until_gathered(Library("threads = 1")); }

Bytes from_child(const std::function<Bytes()>& work) {
  int ends[2];
  must(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    Bytes bytes;
    if (!failure_of([&] { bytes = work(); }).empty()) _exit(1);
    _exit(write(ends[1], bytes.data(), bytes.size()) < 0);
  }
  close(ends[1]);
  int status = 0;
  must(waitpid(child, &status, 0) == child && status == 0);
  Bytes bytes(4096);
  bytes.resize(read(ends[0], bytes.data(), bytes.size()));
  close(ends[0]);
  return bytes;
}

TEST(Process, WorkersShareNoRandomness) {
  const Library library;
  const Pkey kem = library.generate("X25519MLKEM768"), signing = library.generate("ML-DSA-44");
  const auto part = [](const Bytes& bytes, bool first) {
    return first ? Bytes(bytes.begin(), bytes.begin() + 32) : Bytes(bytes.end() - 32, bytes.end());
  };
  const std::function<Bytes()> draws[] = {
      [&] { return part(library.encapsulate(kem).sent, true); },
      [&] { return part(library.encapsulate(kem).sent, false); },
      [&] { return part(part_of(library.generate("X25519MLKEM768"), "pub"), true); },
      [&] { return library.sign(signing, {}); }};
  for (const auto& draw : draws) {
    EXPECT_EQ(std::set<Bytes>({draw(), from_child(draw), from_child(draw), draw()}).size(), 4U);
  }
}

TEST(Process, AChildSignsThoughItsParentsThreadHeldTheOnlyTurn) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "GCC 12's ASan can leave its allocator locked in such a child";
#endif
  const Library library("threads = 1");
  const Pkey key = library.generate("ML-DSA-87");
  // OpenSSL's own locks do not survive such a fork, so the contexts are made before it.
  const auto sign = [](const Library::Digest& context) {
    Bytes signature(5000);
    size_t size = signature.size();
    must(EVP_PKEY_sign(EVP_MD_CTX_get_pkey_ctx(context.get()), signature.data(), &size,
                       signature.data(), 0) == 1);
    return Bytes{1};
  };
  const Library::Digest busy = library.signer(key), childs = library.signer(key);
  for (const auto& one : {busy, childs}) {
    must(EVP_PKEY_sign_init(EVP_MD_CTX_get_pkey_ctx(one.get())) == 1);
  }
  sign(busy);
  std::atomic<bool> ended{false};
  auto signing = std::async(std::launch::async, [&] {
    while (!ended) sign(busy);
  });
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(failure_of([&] { from_child([&] { return sign(childs); }); }), "");
  }
  ended = true;
  signing.get();
}

TEST(Process, ItIsUnloadedAndLoadedAgainOnAnyThread) {
  const auto use = [] {
    const Library library;
    const Pkey key = library.generate("SecP256r1MLKEM768");
    const Encapsulation made = library.encapsulate(key);
    must(library.decapsulate(key, made.sent) == made.secret);
  };
  for (int round = 0; round < 3; ++round) {
    auto other = std::async(std::launch::async, use);
    use();
    other.get();
  }
}

TEST(Process, ABadSettingStopsItLoadingAndIsLogged) {
  for (const auto& [line, cause] : {std::pair{"backend = fgpa", "fpga"},
                                    {"threads = 0", "threads must be a whole number"},
                                    {"card_batch = 8x", "card_batch must be"},
                                    {"xclbin = a.xclbin", "add backend"}}) {
    ::testing::internal::CaptureStderr();
    EXPECT_NE(failure_of([settings = line] { const Library library(settings); }), "");
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, ::testing::internal::GetCapturedStderr());
  }
}

}  // namespace
}  // namespace pqaccel::testing
