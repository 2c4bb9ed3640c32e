#include "host/base/text.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/sampler/sampler.hpp"
#include "host/sampler/sampler_z.hpp"

namespace pqaccel {
namespace {

// Nine octets 0xff give z0 = 0, and the next is the sign. Then 0xff rejects, and 0 accepts.
void test_sampler_z(Executor& executor, size_t items) {
  Bytes made(22, 0xff);
  made.back() = 0;
  std::vector<SamplerZCase> cases{{-2.5, 1.5, 1.3, made}, {-2.5, 1.5, 1.3, Bytes(21, 0xff)}};
  for (size_t i = 0; i < items; ++i) {
    const SecretBytes octets = test_bytes(400, i);
    cases.push_back({0.37 * static_cast<double>(i), 1.7, 1.28, {octets.begin(), octets.end()}});
  }
  const auto results = sampler_z(executor, cases);
  expect(results[0] && results[0]->z == -2 && results[0]->octets_used == made.size(),
         "SamplerZ is wrong on a rejection followed by an acceptance");
  expect(!results[1], "SamplerZ read past its octets");
  for (size_t i = 2; i < cases.size(); ++i) {
    expect(results[i] && std::abs(results[i]->z - cases[i].mu) < 6 * cases[i].sigma,
           join("SamplerZ is far from its centre in case ", i + 1));
  }
}

}  // namespace

void add_rejection_sampler_tests(std::vector<KernelTest>& tests) {
  tests.push_back({std::string(kSamplerFamily), "sampler_z", test_sampler_z});
}

}  // namespace pqaccel
