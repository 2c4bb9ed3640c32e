#include "host/model/testing/taint.hpp"
#include "host/model/testing/tesla_support.hpp"

namespace pqaccel::model::test {

// Five items fill the lanes and leave one for the single-message sponge.
TEST(ConstantTime, TeslaKeyGeneration) {
  const auto seeds = tesla_seeds(5);
  for (const auto& input : seeds) mark_secret(input.seed);
  on_every_unit([&] {
    for (const TeslaSet* set : tesla_sets()) {
      const RecordFunction keygen = tesla_keygen(*set, set->keygen_shared());
      Records<layout::TeslaKeygenOutput> keys;
      EXPECT_EQ(count_leaks([&] { keys = run<layout::TeslaKeygenOutput>(keygen, seeds); }), 0u);
      EXPECT_TRUE(depends_on_secret(bytes_of(keys[0].signing_key.s)));
      const auto one_key = [&] { run<layout::TeslaKeygenOutput>(keygen, seeds.data(), 1, 1); };
      EXPECT_GT(count_leaks_without_declassifying(one_key), 0u);
    }
  });
}

TEST(ConstantTime, TeslaSigning) {
  const auto messages = tesla_messages(5);
  for (const auto& message : messages) mark_secret(message.coins);
  on_every_unit([&] {
    for (const TeslaSet* set : tesla_sets()) {
      const layout::TeslaSignShared shared{set->ring, TeslaKey(*set).record.signing_key};
      mark_secret(shared.key.mask_key);
      for (const auto* poly : {&shared.key.s, &shared.key.e1, &shared.key.e2}) {
        mark_secret(bytes_of(*poly));
      }
      Records<layout::TeslaSignature> signatures;
      const auto sign = [&] {
        signatures = run<layout::TeslaSignature>(tesla_sign(*set, shared), messages);
      };
      EXPECT_EQ(count_leaks(sign), 0u);
      EXPECT_TRUE(depends_on_secret(signatures[0].z));
      EXPECT_GT(count_leaks_without_declassifying(sign), 0u);
    }
  });
}

}  // namespace pqaccel::model::test
