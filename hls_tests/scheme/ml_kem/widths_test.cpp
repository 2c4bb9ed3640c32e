// Every width gives the model's bytes, for every set. The batches are long enough to fill the
// streams that go round other stages.
#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/ml_kem_batches.hpp"
#include "kernels/scheme/ml_kem/compact.hpp"
#include "kernels/scheme/ml_kem/decaps.hpp"
#include "kernels/scheme/ml_kem/encaps.hpp"
#include "kernels/scheme/ml_kem/keygen.hpp"

namespace pqaccel::bench {
namespace {

namespace kem = kernel::ml_kem;

void expect_the_models_bytes(const char* form, Core keygen, Core encaps, Core decaps) {
  for (const MlKemSet& set : kMlKemSets) {
    for (const uint32_t count : {0, 1, 2, 20}) {
      SCOPED_TRACE(testing::Message() << set.name << ", " << form << ", " << count);
      EXPECT_TRUE(core_matches_model(keygen, ml_kem_keygen_batch(set, count)));
      for (const KemKeys keys : {KemKeys::kShared, KemKeys::kPerItem}) {
        EXPECT_TRUE(core_matches_model(encaps, ml_kem_encaps_batch(set, keys, count)));
        EXPECT_TRUE(core_matches_model(decaps, ml_kem_decaps_batch(set, keys, count)));
      }
    }
  }
}

template <unsigned Lanes>
void expect_the_models_bytes(const char* form) {
  expect_the_models_bytes(form, kem::keygen_core<Lanes>, kem::encaps_core<Lanes>,
                          kem::decaps_core<Lanes>);
}

TEST(MlKem, EveryWidthGivesTheSameBytes) {
  expect_the_models_bytes<1>("one lane");
  expect_the_models_bytes<2>("two lanes");
  expect_the_models_bytes<3>("three lanes");
  expect_the_models_bytes<4>("four lanes");
}

TEST(MlKem, TheNarrowFormGivesTheSameBytesFromDirtyMemories) {
  const DirtyMemories dirty;
  expect_the_models_bytes("narrow", kem::compact_core<kem::kGenerate>,
                          kem::compact_core<kem::kEncrypt>, kem::compact_core<kem::kDecrypt>);
}

}  // namespace
}  // namespace pqaccel::bench
