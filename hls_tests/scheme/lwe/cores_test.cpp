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
    RC_ASSERT(uint64_t{kernel::add_quads({a}, {b}).packed} == sum);
    RC_ASSERT(uint64_t{kernel::subtract_quads({a}, {b}).packed} == difference);
  }));
}

// Random words never reach the tail, so this walks the table.
TEST(LweCdtSampler, StepsAtEveryEntry) {
  const LweSet& set = lwe_set(Lwe192::kName);
  for (uint32_t entry = 0; entry < set.cdt_entries; ++entry) {
    kernel::Stream<kernel::Beat, 17> words("words");
    for (unsigned i = 0; i < 16; ++i) words.write(set.cdt[entry] + i % 2);
    words.write(0xcccc);
    kernel::Stream<kernel::Quad, 4> quads("quads");
    kernel::lwe::CdtSampler<Lwe192>().sample(4, words, quads);
    const uint32_t expected[] = {entry, entry + 1, -entry, -(entry + 1)};
    for (unsigned quad = 0; quad < 4; ++quad) {
      const kernel::Quad samples = quads.read();
      for (unsigned i = 0; i < 4; ++i) EXPECT_EQ(samples[i], expected[i] % 4096);
    }
  }
}

template <unsigned Lanes>
void expect_lwe_to_match() {
  SCOPED_TRACE(Lanes);
  using Set = Lwe192;
  const LweSet& set = lwe_set(Set::kName);
  const LweKeys keys = lwe_keys(set);
  EXPECT_TRUE(core_matches_model(kernel::lwe::keygen_core<Set, Lanes>, lwe_keygen_batch(set, 2)));
  EXPECT_TRUE(core_matches_model(kernel::lwe::encrypt_core<Set, Lanes>,
                                 lwe_encrypt_batch(set, keys.key_record, Lanes % 16 + 2)));
  EXPECT_TRUE(core_matches_model(kernel::lwe::decrypt_core<Set, Lanes>,
                                 lwe_decrypt_batch(set, keys.packed_r2, Lanes % 16 + 2)));
}

TEST(LweWidths, MatchTheModel) {
  expect_lwe_to_match<1>();
  expect_lwe_to_match<2>();
  expect_lwe_to_match<4>();
  expect_lwe_to_match<8>();
  expect_lwe_to_match<16>();
  expect_lwe_to_match<32>();
  expect_lwe_to_match<128>();
  expect_lwe_to_match<256>();
}

}  // namespace
}  // namespace pqaccel::bench
