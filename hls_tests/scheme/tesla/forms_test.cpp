// The forms that no image holds by default. designs.toml runs the thesis's widths against the
// model.
#include "generated/tesla_types.hpp"
#include "hls_tests/support/run_core.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "kernels/scheme/tesla/compact.hpp"
#include "kernels/scheme/tesla/keygen.hpp"
#include "kernels/scheme/tesla/sign.hpp"
#include "kernels/scheme/tesla/verify.hpp"

namespace pqaccel::bench {
namespace {

namespace tesla = kernel::tesla;

// The product by the challenge has three lanes here, and its last step only one term.
TEST(TeslaForms, CombaMatchesTheModel) {
  using Comba = tesla::ByComba<RingTeslaIi, 256>;
  using Attempts = tesla::Attempts<RingTeslaIi, Comba>;
  const TeslaSet& set = tesla_set(RingTeslaIi::kName);
  for (const uint32_t count : {0U, Attempts::kSlots + 1}) {
    EXPECT_TRUE(core_matches_model(tesla::sign_core<Attempts>,
                                   sign_batch(set, key_pair(set).signing, count)));
  }
  EXPECT_TRUE(core_matches_model(tesla::verify_core<RingTeslaIi, Comba>, verify_batch(set, 8)));
  EXPECT_TRUE(core_matches_model(tesla::keygen_core<RingTeslaIi, Comba, 1>,
                                 keygen_batch(set, set.keygen_shared(), 3)));
}

TEST(TeslaForms, TheSmallFormMatchesTheModel) {
  const TeslaSet& set = tesla_set(RingTeslaI::kName);
  EXPECT_TRUE(core_matches_model(tesla::compact_sign_core<RingTeslaI, 8>,
                                 sign_batch(set, key_pair(set).signing, 8)));
  EXPECT_TRUE(core_matches_model(tesla::compact_verify_core<RingTeslaI, 8>, verify_batch(set, 14)));
}

// Noise for records puts lengths and values out of range.
TEST(TeslaForms, TheSmallFormShowsNothingThatMemoryHeldBefore) {
  const TeslaSet& set = tesla_set(RingTeslaI::kName);
  Batch signing = sign_batch(set, key_pair(set).signing, 2), verifying = verify_batch(set, 2);
  Random random(1);
  randomize(signing.in.data(), signing.in.size(), random);
  randomize(verifying.in.data(), verifying.in.size() / 2, random);
  EXPECT_FALSE(shows_stale_memory(
      [&] { return run_core(tesla::compact_sign_core<RingTeslaI, 8>, signing); }));
  EXPECT_FALSE(shows_stale_memory(
      [&] { return run_core(tesla::compact_verify_core<RingTeslaI, 8>, verifying); }));
}

// This set's L is tight, so most errors are drawn several times.
TEST(TeslaForms, ThreeSpongesRedrawEachPolynomialAlone) {
  const TeslaSet& set = tesla_set(RingTeslaI::kName);
  EXPECT_TRUE(core_matches_model(tesla::keygen_core<RingTeslaI, tesla::ByNtt<RingTeslaI>, 3>,
                                 keygen_batch(set, set.keygen_shared(), 12)));
}

}  // namespace
}  // namespace pqaccel::bench
