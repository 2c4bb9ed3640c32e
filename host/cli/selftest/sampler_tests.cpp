#include <cmath>

#include "host/base/text.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/format/hex.hpp"
#include "host/sampler/draw.hpp"
#include "host/sampler/keystream.hpp"

namespace pqaccel {
namespace {

SampleRow example_row(const SampleRequest& request, size_t index) {
  const double phase = std::fmod(0.6180339887 * static_cast<double>(index), 1.0);
  SampleRow row{request.center.value_or(0), request.sigma.value_or(0), 0};
  if (request.eta) row.sigma = std::sqrt(static_cast<double>(*request.eta) / 2);
  if (request.has_centers) row.center = 40 * phase - 20;
  if (request.has_sigmas) row.sigma = request.sigma_min.value_or(0) * (1.05 - 0.05 * phase);
  row.syndrome = static_cast<int64_t>(phase * static_cast<double>(request.modulus.value_or(0)));
  return row;
}

class ExampleRows final : public RowSource {
 public:
  explicit ExampleRows(const SampleRequest& request) : request_(request) {}

  size_t next(SampleRow* rows, size_t /*room*/) override {
    rows[0] = example_row(request_, index_++);
    return 1;
  }
  std::string place(size_t /*index*/) const override { return join("example row ", index_); }

 private:
  const SampleRequest& request_;
  size_t index_ = 0;
};

// Six standard errors: the seed is fixed, so the margin is against a change of example.
void test_moments(Executor& executor, const SampleRequest& request, size_t count) {
  const SampleStream stream(request, Seed{}, 0);
  const size_t columns = stream.plan().columns;
  ExampleRows rows(request);
  const std::vector<int32_t> samples =
      stream.draw(executor, (count + columns - 1) / columns, &rows);
  double sum = 0, squares = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const SampleRow row = example_row(request, i / columns);
    const double standard = (samples[i] - row.center) / row.sigma;
    sum += standard;
    squares += standard * standard;
  }
  const auto n = static_cast<double>(samples.size());
  expect(std::abs(sum) < 6 * std::sqrt(n) && std::abs(squares - n) < 6 * std::sqrt(2 * n),
         join(request.sampler, " gives a standardised mean of ", fixed(sum / n, 3),
              " and a variance of ", fixed(squares / n, 3), ", not 0 and 1"));
}

// The generators take turns. Samplers may share a kernel.
void test_sampler_kernel(std::string_view kernel, Executor& executor, size_t items) {
  size_t turn = 0;
  for (const Sampler& sampler : all_samplers()) {
    if (sampler.kernel != kernel) continue;
    for (SampleRequest request : sampler.examples) {
      request.sampler = sampler.name;
      request.generator = static_cast<layout::Generator>(turn++ % generator_names().size());
      test_moments(executor, request, 512 * items);
    }
  }
}

// The first 16 bytes under a key and an IV of zeros.
void test_keystreams(Executor& executor, size_t items) {
  constexpr std::string_view kStarts[] = {"eda313c95591a023a5b37f361c07a575",
                                          "fbe0bf265859051b517a2e4e239fc97f",
                                          "dc95c078a2408989ad48a21492842087"};
  const Bytes zeros(32);
  for (const layout::Generator generator :
       {layout::kShakePrng, layout::kTriviumPrng, layout::kAesPrng}) {
    const bool trivium = generator == layout::kTriviumPrng;
    const SecretBytes stream = keystream(executor, generator, {zeros.data(), trivium ? 10U : 32U},
                                         {zeros.data(), trivium ? 10U : 16U}, 512 * items);
    expect(to_hex({stream.data(), 16}) == kStarts[generator],
           join(generator_names()[generator], " differs from its known answer"));
  }
}

}  // namespace

void add_sampler_tests(std::vector<KernelTest>& tests) {
  tests.push_back({std::string(kSamplerFamily), "keystream", test_keystreams});
  for (const Sampler& sampler : all_samplers()) {
    const auto is_its_test = [&](const KernelTest& test) { return test.kernel == sampler.kernel; };
    if (std::any_of(tests.begin(), tests.end(), is_its_test)) continue;
    tests.push_back({std::string(kSamplerFamily), std::string(sampler.kernel),
                     [&sampler](Executor& executor, size_t items) {
                       test_sampler_kernel(sampler.kernel, executor, items);
                     }});
  }
}

}  // namespace pqaccel
