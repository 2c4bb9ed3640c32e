// The thesis's multipliers, with 1, 2, 4 and 8 lanes.
#include "hls_tests/support/run_core.hpp"
#include "kernels/scheme/polymul/polymul.hpp"

namespace pqaccel::bench {
namespace {

template <typename Lanes>
class Narrow : public testing::Test {};

template <unsigned Count>
using LanesOf = std::integral_constant<unsigned, Count>;
using NarrowLanes = testing::Types<LanesOf<1>, LanesOf<2>, LanesOf<4>, LanesOf<8>>;
TYPED_TEST_SUITE(Narrow, NarrowLanes, );

TYPED_TEST(Narrow, MultipliersMatchTheModel) {
  constexpr unsigned kLanes = TypeParam::value;
  for (const uint32_t n : {16, 256}) {
    const uint32_t q = layout::kMaxModulus;
    EXPECT_TRUE(core_matches_model(kernel::comba_core<kLanes>, comba_batch(n, q, kLanes + 2)));
    for (const uint32_t weight : {kLanes - 1, kLanes, kLanes + 1}) {
      EXPECT_TRUE(core_matches_model(kernel::sparse_core<kLanes>, sparse_batch(n, q, weight, 3)));
    }
  }
}

TEST(Comba, HoldsTheLargestSumsOfAFixedModulusPast64Bits) {
  constexpr uint32_t kQ = (1U << 28) - 57;
  EXPECT_TRUE(core_matches_model(kernel::comba_core<8, kernel::OnlyModulus<kQ>>,
                                 comba_batch(layout::kMaxDegree, kQ, 3)));
}

}  // namespace
}  // namespace pqaccel::bench
