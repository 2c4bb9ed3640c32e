#include "host/sampler/sampler_z.hpp"

#include <gtest/gtest.h>
#include <simdjson.h>

#include "host/model/testing/support.hpp"
#include "host/run/backend.hpp"
#include "host/sampler/sampler.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel {
namespace {

std::vector<std::optional<SamplerZResult>> sampler_z_on_cpu(
    const std::vector<SamplerZCase>& cases) {
  Options options;
  options.backend = BackendKind::kCpu;
  return sampler_z(open_backend(options, kSamplerFamily)->executor(0), cases);
}

TEST(SamplerZ, GivesTheKnownAnswersFromExactlyTheirOctets) {
  const std::string path = PQACCEL_VECTORS "/falcon-samplerz/samplerz.json";
  simdjson::dom::parser parser;
  simdjson::dom::array rows;
  if (parser.load(path).get(rows) != simdjson::SUCCESS) GTEST_SKIP() << "no vectors at " << path;
  std::vector<SamplerZCase> cases;
  std::vector<int64_t> answers;
  for (const simdjson::dom::element row : rows) {
    cases.push_back({row["mu"], row["sigma"], row["sigmin"], {}});
    const std::string hex{std::string_view(row["octets"])};
    for (size_t i = 0; i < hex.size(); i += 2) {
      cases.back().octets.push_back(std::stoi(hex.substr(i, 2), nullptr, 16));
    }
    answers.push_back(row["z"]);
  }
  ASSERT_FALSE(cases.empty());
  model::test::on_every_unit([&] {
    const auto results = sampler_z_on_cpu(cases);
    for (size_t i = 0; i < cases.size(); ++i) {
      ASSERT_TRUE(results[i]) << i;
      ASSERT_EQ(results[i]->z, answers[i]) << i;
      ASSERT_EQ(results[i]->octets_used, cases[i].octets.size()) << i;
    }
  });
  for (SamplerZCase& input : cases) input.octets.pop_back();
  for (const auto& result : sampler_z_on_cpu(cases)) ASSERT_FALSE(result);
}

TEST(SamplerZ, RefusesACaseOutOfRange) {
  for (const SamplerZCase& input : std::vector<SamplerZCase>{{NAN, 1.5, 1.3, {}},
                                                             {0, 1.9, 1.3, {}},
                                                             {0, 1.29, 1.3, {}},
                                                             {0, 1.5, 0, {}},
                                                             {0, 1.5, 1.3, Bytes(993)}}) {
    EXPECT_THROW(sampler_z_on_cpu({input}), InputError);
  }
}

}  // namespace
}  // namespace pqaccel
