// Standard LWE's blocks, and its forms from the thesis's one multiplier up.
#include <rapidcheck/gtest.h>

#include "generated/lwe_types.hpp"
#include "hls_tests/support/run_core.hpp"
#include "host/model/testing/lwe_batches.hpp"
#include "kernels/scheme/lwe/decrypt.hpp"
#include "kernels/scheme/lwe/encrypt.hpp"
#include "kernels/scheme/lwe/keygen.hpp"

namespace pqaccel::bench {
namespace {

TEST(Quad, FieldsAddAndSubtractApart) {
  EXPECT_TRUE(rc::check([] {
    const auto any_quad = rc::gen::resize(100, rc::gen::inRange(uint64_t{0}, uint64_t{1} << 48));
    const uint64_t a = *any_quad, b = *any_quad;
    uint64_t sum = 0, difference = 0;
    for (unsigned shift = 0; shift < 48; shift += 12) {
      sum |= ((a >> shift) + (b >> shift)) % 4096 << shift;
      difference |= ((a >> shift) - (b >> shift)) % 4096 << shift;
    }
    RC_ASSERT(kernel::add_quads(a, b) == sum);
    RC_ASSERT(kernel::subtract_quads(a, b) == difference);
  }));
}

// Random words never reach the tail, so this walks the table.
TEST(LweCdtSampler, StepsAtEveryEntry) {
  const LweSet& set = lwe_set(Lwe192::kName);
  kernel::KeccakState block;
  for (uint32_t entry = 0; entry < set.cdt_entries; ++entry) {
    for (unsigned i = 0; i < 16; ++i) block[i] = set.cdt[entry] + i % 2;
    block[16] = 0xcccc;
    kernel::Stream<kernel::Quad, 4> quads("quads");
    ASSERT_EQ(kernel::lwe::CdtSampler<Lwe192>().sample(block, quads), 4U);
    const uint32_t expected[] = {entry, entry + 1, -entry, -(entry + 1)};
    for (unsigned quad = 0; quad < 4; ++quad) {
      const kernel::Quad samples = quads.read();
      for (unsigned i = 0; i < 4; ++i) EXPECT_EQ((samples >> 12 * i) % 4096, expected[i] % 4096);
    }
  }
}

template <unsigned Lanes>
void expect_narrow_lwe_to_match() {
  SCOPED_TRACE(Lanes);
  using Set = Lwe192;
  const LweSet& set = lwe_set(Set::kName);
  const LweKeys keys = lwe_keys(set);
  EXPECT_TRUE(core_matches_model(kernel::lwe::keygen_core<Set, Lanes>, lwe_keygen_batch(set, 2)));
  EXPECT_TRUE(core_matches_model(kernel::lwe::encrypt_core<Set, Lanes>,
                                 lwe_encrypt_batch(set, keys.key_record, Lanes + 1)));
  EXPECT_TRUE(core_matches_model(kernel::lwe::decrypt_core<Set, Lanes>,
                                 lwe_decrypt_batch(set, keys.packed_r2, Lanes + 1)));
}

TEST(NarrowLwe, MatchesTheModel) {
  expect_narrow_lwe_to_match<1>();
  expect_narrow_lwe_to_match<2>();
  expect_narrow_lwe_to_match<4>();
  expect_narrow_lwe_to_match<8>();
  expect_narrow_lwe_to_match<16>();
  expect_narrow_lwe_to_match<32>();
}

}  // namespace
}  // namespace pqaccel::bench
