// Every width gives the model's bytes, for every set. The batches are long enough to fill the
// streams that go round other stages.
#include "hls_tests/support/run_core.hpp"
#include "host/model/testing/ml_kem_batches.hpp"
#include "kernels/scheme/ml_kem/decaps.hpp"
#include "kernels/scheme/ml_kem/encaps.hpp"
#include "kernels/scheme/ml_kem/keygen.hpp"

namespace pqaccel::bench {
namespace {

template <unsigned Lanes>
void expect_the_models_bytes() {
  namespace kem = kernel::ml_kem;
  for (const MlKemSet& set : kMlKemSets) {
    for (const uint32_t count : {0, 1, 2, 20}) {
      SCOPED_TRACE(testing::Message() << set.name << ", " << Lanes << " lanes, " << count);
      EXPECT_TRUE(core_matches_model(kem::keygen_core<Lanes>, ml_kem_keygen_batch(set, count)));
      for (const KemKeys keys : {KemKeys::kShared, KemKeys::kPerItem}) {
        EXPECT_TRUE(
            core_matches_model(kem::encaps_core<Lanes>, ml_kem_encaps_batch(set, keys, count)));
        EXPECT_TRUE(
            core_matches_model(kem::decaps_core<Lanes>, ml_kem_decaps_batch(set, keys, count)));
      }
    }
  }
}

TEST(MlKem, EveryWidthGivesTheSameBytes) {
  expect_the_models_bytes<1>();
  expect_the_models_bytes<2>();
  expect_the_models_bytes<3>();
  expect_the_models_bytes<4>();
}

}  // namespace
}  // namespace pqaccel::bench
