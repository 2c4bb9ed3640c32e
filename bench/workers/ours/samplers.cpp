#include <cmath>
#include <sstream>

#include "bench/workers/ours/works.hpp"
#include "host/api/sample_arrays.hpp"
#include "host/model/cpu.hpp"
#include "host/model/samplers/table_routines.hpp"
#include "host/sampler/draw.hpp"
#include "host/sampler/gaussian_table.hpp"
#include "host/sampler/keystream.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel::bench {
namespace {

constexpr int64_t kLatticeModulus = 12289;

// Enough to show that the work was done; the tests judge the distributions.
template <typename Numbers>
bool has_width(const Numbers& numbers, double sigma) {
  double squares = 0;
  for (const double number : numbers) squares += number * number;
  return std::abs(std::sqrt(squares / std::size(numbers)) / sigma - 1) < 0.15;
}

// Keeps the first numbers of a stream, for the check.
class KeepingSink final : public SampleSink {
 public:
  explicit KeepingSink(std::vector<int32_t>& kept) : kept_(kept) {}

  void prepare(const int32_t* numbers, size_t count) override {
    if (kept_.empty()) kept_.assign(numbers, numbers + std::min<size_t>(count, 4096));
  }

  void deliver() override {}

 private:
  std::vector<int32_t>& kept_;
};

struct Sampling {
  SampleRequest request;
  double sigma;  // of every sample, or the least of them
};

Sampling sampling_of(const std::string& name) {
  std::istringstream parts(name);
  std::string sampler, generator, sigma, aimed;
  for (std::string* part : {&sampler, &generator, &sigma, &aimed}) std::getline(parts, *part, '/');
  SampleRequest request;
  request.sampler = sampler;
  request.generator = find_generator(generator);
  request.sigma = std::stod(sigma);
  if (!aimed.empty()) {
    request.sigma_min = choose_sampler(request).examples.back().sigma_min;  // the default bound
    request.sigma.reset();
    request.has_centers = request.has_sigmas = true;
  }
  if (sampler == "g-lattice") {
    request.modulus = kLatticeModulus;
    request.has_syndromes = true;
  }
  return {request, std::stod(sigma)};
}

// The arrays that a library's caller would bring, and the one for the samples.
struct MadeUpRows {
  MadeUpRows(const Sampling& sampling, size_t count, size_t columns) : samples(count * columns) {
    for (size_t i = 0; i < count; ++i) {
      centers.push_back(static_cast<double>(i % 64) / 64);
      sigmas.push_back(sampling.sigma * (1 + static_cast<double>(i % 15) / 256));
      syndromes.push_back(static_cast<int64_t>(i) % kLatticeModulus);
    }
    arrays = sampling.request.has_syndromes ? RowArrays{nullptr, nullptr, syndromes.data()}
                                            : RowArrays{centers.data(), sigmas.data(), nullptr};
  }

  std::vector<double> centers, sigmas;
  std::vector<int64_t> syndromes;
  RowArrays arrays;
  std::vector<int32_t> samples;
};

}  // namespace

// A step draws the same stream again: making its tables is not timed.
Work sampler_work(const std::string& name) {
  struct State {
    explicit State(const SampleRequest& request) : stream(session, request) {}
    Session session{one_cpu_thread()};
    SampleStream stream;
    std::vector<int32_t> kept;
  };
  const Sampling sampling = sampling_of(name);
  const double sigma = sampling.sigma;
  const auto state = std::make_shared<State>(sampling.request);
  Backend* backend = &state->session.backend(kSamplerFamily);
  if (!state->stream.plan().takes_rows) {
    const auto step = [=] {
      state->kept.clear();
      return state->stream.draw(*backend, 1 << 20, nullptr,
                                [&] { return std::make_unique<KeepingSink>(state->kept); });
    };
    return {step, [=] { return has_width(state->kept, sigma); }};
  }
  const size_t count = sampling.request.has_syndromes ? 1 << 14 : 1 << 18;
  const auto rows = std::make_shared<MadeUpRows>(sampling, count, state->stream.plan().columns);
  const auto step = [=] {
    draw_into(*backend, state->stream, rows->arrays, count, rows->samples.data());
    return count;
  };
  return {step, [=] { return has_width(rows->samples, sigma); }};
}

Work bare_knuth_yao_work() {
  constexpr double kSigma = 6.16;
  constexpr size_t kCalls = 16, kDraws = 16 * layout::kBlockTrials;
  struct State {
    model::LeafCircuit circuit{};
    alignas(64) uint64_t uniforms[kDraws];
    alignas(64) uint32_t magnitudes[kDraws];
  };
  const auto state = std::make_shared<State>();
  const model::Convolution convolution = gaussian_table(kSigma, 64);
  require(convolution.weights.size() == 1, "a sample is more than one draw");
  model::fill_table(state->circuit, convolution);
  fill_from_os(reinterpret_cast<uint8_t*>(state->uniforms), sizeof state->uniforms);
  const auto step = [state] {
    const uint64_t* const planes[2] = {state->uniforms, state->uniforms};
    for (size_t call = 0; call < kCalls; ++call) {
      model::routines<model::TableRoutines>().knuth_yao_magnitudes(state->circuit, planes, 1,
                                                                   kDraws, state->magnitudes);
    }
    return kCalls * kDraws;
  };
  return {step, [state] { return has_width(state->magnitudes, kSigma); }};
}

}  // namespace pqaccel::bench
