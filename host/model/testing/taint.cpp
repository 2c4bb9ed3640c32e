#include "host/model/testing/taint.hpp"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <iostream>

#include "host/model/secret.hpp"
#include "host/model/testing/support.hpp"

namespace pqaccel::model {
namespace {

bool declassifying = true;

}  // namespace

void declassify(const void* data, size_t bytes) {
  if (declassifying) VALGRIND_MAKE_MEM_DEFINED(data, bytes);
}

namespace test {

void mark_secret(ByteView bytes) { VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size()); }

bool depends_on_secret(ByteView bytes) {
  Bytes undefined(bytes.size());
  EXPECT_EQ(VALGRIND_GET_VBITS(bytes.data(), undefined.data(), bytes.size()), 1u);
  return std::any_of(undefined.begin(), undefined.end(), [](uint8_t bits) { return bits != 0; });
}

unsigned count_leaks(const std::function<void()>& body) {
  EXPECT_TRUE(RUNNING_ON_VALGRIND) << "run this program through ctest, which starts Valgrind";
  const unsigned before = VALGRIND_COUNT_ERRORS;
  body();
  return VALGRIND_COUNT_ERRORS - before;
}

unsigned count_leaks_without_declassifying(const std::function<void()>& body) {
  declassifying = false;
  const unsigned leaks = count_leaks(body);
  declassifying = true;
  return leaks;
}

TEST(ConstantTime, CatchesASecretBranchAndASecretAddress) {
  static volatile uint8_t table[256];
  const Bytes secret = random_bytes(1, 0);
  mark_secret(secret);
  EXPECT_EQ(count_leaks([&] { table[0] = secret[0] * 3; }), 0u);
  EXPECT_GT(count_leaks([&] { table[1] = table[secret[0]]; }), 0u);
  const auto branch = [&] {
    if (secret[0] & 1) table[2] = 1;
  };
  EXPECT_GT(count_leaks(branch), 0u);
}

// Valgrind hides the extensions that it cannot run, AVX-512 among them.
TEST(ConstantTime, SaysWhichUnitsItCovers) {
  const auto covered = available_vector_units();
  ASSERT_FALSE(covered.empty());
  for (const VectorUnit unit : {VectorUnit::kPortable, VectorUnit::kAvx2, VectorUnit::kAvx512}) {
    std::cout << name_of(unit) << (unit <= covered.back() ? ": covered\n" : ": NOT covered\n");
  }
}

}  // namespace test
}  // namespace pqaccel::model
