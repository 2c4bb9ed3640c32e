// The forms that no image holds by default. designs.toml runs the thesis's widths against the
// model.
#include "generated/tesla_types.hpp"
#include "hls_tests/support/run_core.hpp"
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

// This set's L is tight, so most errors are drawn several times.
TEST(TeslaForms, ThreeSpongesRedrawEachPolynomialAlone) {
  const TeslaSet& set = tesla_set(RingTeslaI::kName);
  EXPECT_TRUE(core_matches_model(tesla::keygen_core<RingTeslaI, tesla::ByNtt<RingTeslaI>, 3>,
                                 keygen_batch(set, set.keygen_shared(), 12)));
}

}  // namespace
}  // namespace pqaccel::bench
