// The emulated card. Each test has a process of its own, since a process opens one card for life.
#include <gtest/gtest.h>

#include "host/openssl/tests/program.hpp"

namespace pqaccel::testing {
namespace {

constexpr const char* kOnCard = "card-batched-calls";

void exchange_in_jobs(const Library& library, const std::vector<Pkey>& keys, size_t count) {
  std::vector<Encapsulation> made(count);
  run_as_jobs(count, [&](size_t job) { made[job] = library.encapsulate(keys[job % keys.size()]); });
  for (size_t job = 0; job < count; ++job) {
    must(library.decapsulate(keys[job % keys.size()], made[job].sent) == made[job].secret);
  }
}

// The CPU serves meanwhile.
std::vector<Pkey> keys_after_opening(const Library& library) {
  std::vector<Pkey> keys{library.generate("X25519MLKEM768"), library.generate("ML-KEM-768")};
  for (int attempt = 0; library.counter(kOnCard) == 0; ++attempt) {
    must(attempt < 1200);
    exchange_in_jobs(library, keys, 2);
    usleep(50'000);
  }
  return keys;
}

// It ends with the card open, as a server's worker does.
[[noreturn]] void use_every_kernel() {
  static const Library library("backend = sw_emu\ncard_batch = 2");
  const Pkey kem = keys_after_opening(library)[0], key = library.generate("ML-DSA-44");
  const Encapsulation made[] = {library.encapsulate(kem), library.encapsulate(kem)};
  must(library.counter(kOnCard) == 2);  // so lone calls stay on the CPU
  run_as_jobs(2, [&](size_t i) { must(library.decapsulate(kem, made[i].sent) == made[i].secret); });
  Bytes signatures[2];
  run_as_jobs(2, [&](size_t i) { signatures[i] = library.sign(key, Bytes(i)); });
  run_as_jobs(2, [&](size_t i) { must(library.verify(key, {}, signatures[i]) == (i == 0)); });
  must(library.verify(key, Bytes(1), signatures[1]) && library.counter(kOnCard) == 8);
  std::exit(0);
}

void survive_a_failure() {
  const Library library("backend = sw_emu\ncard_batch = 2\nxclbin = " PQACCEL_BUILD
                        "/tests/xclbin/failing_kem.xclbin");
  const std::vector<Pkey> keys = keys_after_opening(library);
  for (const size_t count : {4, 40, 40, 4}) exchange_in_jobs(library, keys, count);
  must(library.counter(kOnCard) == 2 + 4);
}

void end_while_it_opens(const char* settings) {
  static const Library library(std::string("backend = sw_emu\ncard_batch = 2\n") + settings);
  exchange_in_jobs(library, {library.generate("ML-KEM-768")}, 2);
  std::exit(0);
}

struct Card : ::testing::Test {
  Card() { ::testing::FLAGS_gtest_death_test_style = "threadsafe"; }
  const ::testing::ExitedWithCode well{0};
};

TEST_F(Card, RunsBatchesOfEveryOperation) { EXPECT_EXIT(use_every_kernel(), well, ""); }

TEST_F(Card, ThatFailsLeavesOneLineAndTheCpuGoesOn) {
  EXPECT_EXIT((survive_a_failure(), std::exit(0)), well,
              "^([^p][^\n]*\n)*pqaccel: the card failed[^\n]*a planted fault[^\n]*\n$");
}

TEST_F(Card, ThatCannotOpenFailsNoCall) {
  EXPECT_EXIT(end_while_it_opens("xclbin = /absent"), well, "the card failed[^\n]*/absent");
}

TEST_F(Card, ThatIsStillOpeningLetsTheProgramEnd) { EXPECT_EXIT(end_while_it_opens(""), well, ""); }

}  // namespace
}  // namespace pqaccel::testing
