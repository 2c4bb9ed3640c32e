#include "host/model/polymul/polymul.hpp"
#include "host/model/testing/support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {

TEST(ConstantTime, ProductsHideTheirDenseOperands) {
  constexpr uint32_t kDegree = 256;
  on_every_unit([] {
    for (const uint32_t q : {7681, 4096, 2013265921}) {
      for (const bool dense : {true, false}) {
        const Records<uint32_t> in(2 * kDegree, 5);
        mark_secret({in.data(), (dense ? 2 : 1) * sizeof in[0] * kDegree});
        const auto product = (dense ? dense_product : sparse_product)({kDegree, q, 9, {}});
        Records<uint32_t> out;
        EXPECT_EQ(count_leaks([&] { out = run<uint32_t>(product, in.data(), 1, kDegree); }), 0u);
        EXPECT_TRUE(depends_on_secret(bytes_of(out[0])));
      }
    }
  });
}

}  // namespace pqaccel::model::test
