#include <gtest/gtest.h>

#include "pqaccel/pqaccel.hpp"

namespace pqaccel {
namespace {

Accelerator warning_to(std::function<void(const std::string&)> handler) {
  Options options;
  options.backend = BackendKind::kCpu;
  options.seed = Seed{};
  options.on_warning = std::move(handler);
  return Accelerator(options);
}

Key research_key() {
  return warning_to([](const std::string&) {}).keygen("ring-tesla-i").secret_key;
}

TEST(Warning, ComesOnceForEachResearchGradeScheme) {
  std::vector<std::string> said;
  Accelerator accelerator = warning_to([&](const std::string& line) { said.push_back(line); });
  accelerator.sign(accelerator.keygen("ml-dsa-44").secret_key, {{1}});
  EXPECT_TRUE(said.empty());
  const Key key = research_key();
  accelerator.verify(key, {{1}}, accelerator.sign(key, {{1}}));
  accelerator.keygen("lwe-192");
  ASSERT_EQ(said.size(), 2U);
  EXPECT_EQ(said[0].find("ring-tesla-i is research-grade"), 0U);
  EXPECT_EQ(said[1].find("lwe-192 is research-grade"), 0U);
}

TEST(Warning, GoesToStandardErrorWithoutAHandler) {
  testing::internal::CaptureStderr();
  warning_to({}).verify(research_key(), {{1}}, {{2}});
  EXPECT_EQ(testing::internal::GetCapturedStderr().find("pqaccel: ring-tesla-i is research"), 0U);
}

TEST(Warning, AHandlerThatThrowsRefusesEveryCall) {
  Accelerator strict = warning_to([](const std::string& line) { throw InputError(line); });
  for (int call = 0; call < 2; ++call) EXPECT_THROW(strict.sign(research_key(), {{1}}), InputError);
}

}  // namespace
}  // namespace pqaccel
