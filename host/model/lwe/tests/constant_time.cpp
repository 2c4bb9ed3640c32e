#include "host/model/testing/lwe_support.hpp"
#include "host/model/testing/taint.hpp"

namespace pqaccel::model::test {

// Nothing is declassified: not even the public key or a ciphertext steers anything. The sets share
// their code, so the smallest stands for them.
TEST(ConstantTime, Lwe) {
  const LweKey key(lwe_set("lwe-192"), 1);
  const auto items = lwe_random_records<layout::LweEncryptInput>(5, 2);
  mark_secret(key.secret[0].seed);
  for (const auto& item : items) mark_secret(bytes_of(item));
  on_every_unit([&] {
    Records<layout::LweBlock> blocks;
    const auto round_trip = [&] { blocks = key.decrypt(key.encrypt(items)); };
    EXPECT_EQ(count_leaks_without_declassifying(round_trip), 0u);
    EXPECT_TRUE(depends_on_secret(blocks[4].message));
    EXPECT_GT(count_leaks([&] { hex(blocks[4].message); }), 0u);  // the control: a table look-up
  });
}

}  // namespace pqaccel::model::test
