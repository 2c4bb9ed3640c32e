// The widths that the catalog does not ship, on both kinds of batch.
#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/testing/ml_dsa_batches.hpp"
#include "kernels/scheme/ml_dsa/keygen.hpp"
#include "kernels/scheme/ml_dsa/sign.hpp"
#include "kernels/scheme/ml_dsa/verify.hpp"

namespace pqaccel::bench::dsa {
namespace {

namespace cores = kernel::ml_dsa;

// Seed 31 and seed 10063 are those of SamplesPastTheUsualBlocks.
TEST(MlDsaWidths, GenerateTheSameKeys) {
  const DirtyMemories dirty;
  for (const MlDsaSet& set : ml_dsa_sets()) {
    for (const Core core : {cores::keygen_core<2>, cores::keygen_core<6>}) {
      EXPECT_TRUE(core_matches_model(core, seeds_batch(set, {})));
      EXPECT_TRUE(core_matches_model(core, seeds_batch(set, {31, 10063})));
    }
    EXPECT_TRUE(core_matches_model(cores::keygen_core<6>, seeds_batch(set, {1, 2, 3, 4, 5, 6, 7})));
  }
}

TEST(MlDsaWidths, MakeTheSameSignatures) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    const Aligned key = keys_of(set).secret_key;
    for (const Core core : {cores::sign_core<2>, cores::sign_core<5>}) {
      EXPECT_TRUE(core_matches_model(core, signing_batch(set, key, 0)));
      EXPECT_TRUE(core_matches_model(core, signing_batch(set, key, 18)));
      EXPECT_TRUE(core_matches_model(core, signing_batch(set, {}, 3)));
    }
  }
}

// There are more keys than slots for them, so later ones overwrite earlier ones.
TEST(MlDsaWidths, NoSlotSignsWithTheKeyBefore) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    EXPECT_TRUE(core_matches_model(cores::sign_core<5>, signing_batch(set, {}, 54)));
  }
}

TEST(MlDsaWidths, GiveTheSameVerdicts) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    for (const Core core : {cores::verify_core<2>, cores::verify_core<6>}) {
      for (const bool key_per_item : {false, true}) {
        EXPECT_TRUE(core_matches_model(core, verifying_batch(set, key_per_item, 0)));
        EXPECT_TRUE(core_matches_model(core, verifying_batch(set, key_per_item, 9)));
      }
    }
  }
}

}  // namespace
}  // namespace pqaccel::bench::dsa
