#include "bench/workers/ours/works.hpp"
#include "bench/workers/product.hpp"
#include "host/model/cpu.hpp"
#include "host/model/polymul/polymul.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel::bench {
namespace {

// The job that `polymul` runs, made once. Copying operands in and products out is timed.
Work product_work() {
  struct State {
    std::unique_ptr<Backend> backend = open_cpu_backend(1);
    std::vector<Factors> pairs = random_factors();
    std::vector<Poly> products{pairs.size()};
    Job job{"ntt",        {}, sizeof(Factors),
            sizeof(Poly), 1,  model::dense_product({kDegree, kModulus, 0, {}})};
  };
  const auto state = std::make_shared<State>();
  const auto step = [state] {
    state->backend->executor(0).run(
        state->job, state->pairs.size(),
        [&](size_t i, uint8_t* in) { std::memcpy(in, &state->pairs[i], sizeof(Factors)); },
        [&](size_t i, const uint8_t* out) { std::memcpy(&state->products[i], out, sizeof(Poly)); });
    return state->pairs.size();
  };
  return {step, [state] {
            return is_product(state->pairs.back(),
                              [&](size_t i) { return state->products.back()[i]; });
          }};
}

// An item is a cycle of the core's clock: each addition waits for the last, and takes one.
Work clock_work() {
  constexpr uint64_t kAdditions = 1 << 20;
  const auto total = std::make_shared<uint64_t>();
  const auto step = [total] {
    uint64_t sum = 0, one = 1;
    asm volatile("" : "+r"(one));  // some cores fold the addition of a constant away
#pragma GCC unroll 64
    for (uint64_t i = 0; i < kAdditions; ++i) {
      sum += one;
      asm volatile("" : "+r"(sum));
    }
    *total = sum;
    return kAdditions;
  };
  return {step, [total] { return *total == kAdditions; }};
}

Work make(const std::string& name) {
  const std::string samplers = "sampler/";
  if (name == "product") return product_work();
  if (name == "clock") return clock_work();
  if (name == "knuth-yao") return bare_knuth_yao_work();
  if (name.rfind(samplers, 0) == 0) return sampler_work(name.substr(samplers.size()));
  if (name == "accelerator-encaps") return accelerator_encaps_work();
  const size_t at = name.find('@');  // before the batch's size
  return scheme_work(SchemeWork(name.substr(0, at)),
                     at == std::string::npos ? 1024 : std::stoul(name.substr(at + 1)));
}

}  // namespace
}  // namespace pqaccel::bench

// The first line names the vector unit in use.
int main() {
  return pqaccel::bench::serve(std::string(pqaccel::model::vector_unit()), pqaccel::bench::make);
}
