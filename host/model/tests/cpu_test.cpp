#include "host/model/testing/support.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model::test {

TEST(VectorUnit, ACapNarrowsButNeverWidens) {
  const VectorUnit widest = available_vector_units().back();
  EXPECT_EQ(widest_vector_unit(nullptr), widest);
  EXPECT_EQ(widest_vector_unit(""), widest);
  EXPECT_EQ(widest_vector_unit("avx512"), widest);
  for (const VectorUnit unit : available_vector_units()) {
    EXPECT_EQ(widest_vector_unit(std::string(name_of(unit)).c_str()), unit);
  }
}

TEST(VectorUnit, AnUnknownCapIsRefused) { EXPECT_THROW(widest_vector_unit("avx"), InputError); }

TEST(VectorUnit, AScopeEndsWithItsObject) {
  const std::string_view before = vector_unit();
  {
    const ScopedVectorUnit scope(VectorUnit::kPortable);
    EXPECT_EQ(vector_unit(), "portable");
  }
  EXPECT_EQ(vector_unit(), before);
}

}  // namespace pqaccel::model::test
