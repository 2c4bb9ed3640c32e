// Every row of the samplers' table, on what it says that it hides. A run is one block.
#include <cmath>
#include <utility>

#include "host/sampler/draw.hpp"
#include "host/sampler/keystream.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

struct Blocks {
  std::unique_ptr<SampleStream> streams[kSlots];
  SecretBytes records[kSlots], out;

  void plan(size_t slot, const SampleRequest& request) {
    streams[slot].reset();
    streams[slot] = std::make_unique<SampleStream>(request, Seed{}, 0);
    records[slot].resize(streams[slot]->plan().job.in_bytes);
    out.resize(streams[slot]->plan().job.out_bytes);
  }
  const SamplePlan& plan_of(size_t slot) const { return streams[streams[slot] ? slot : 0]->plan(); }
  void number(size_t slot, uint64_t block) {
    records[slot].resize(plan_of(slot).job.in_bytes);
    std::memcpy(records[slot].data(), &block, sizeof block);
  }
  bool run(size_t slot) {
    plan_of(slot).job.model(records[slot].data(), out.data(), 1);
    return true;
  }
};

using Prepare = std::function<void(Blocks&, size_t slot, int input_class, Random&)>;

Experiment blocks_of(const SampleRequest& request, const Prepare& prepare) {
  const auto blocks = std::make_shared<Blocks>();
  blocks->plan(0, request);
  return {[=](size_t slot, int input_class, Random& random) {
            prepare(*blocks, slot, input_class, random);
          },
          [=](size_t slot) { return blocks->run(slot); }};
}

Experiment fixed_against_random_bits(const SampleRequest& request) {
  return blocks_of(request, [](Blocks& blocks, size_t slot, int input_class, Random& random) {
    blocks.number(slot, random() * input_class);
  });
}

Experiment zero_against_random_center(SampleRequest request) {
  return blocks_of(request,
                   [=](Blocks& blocks, size_t slot, int input_class, Random& random) mutable {
                     request.center = static_cast<double>((random() >> 40) * input_class);
                     blocks.plan(slot, request);
                     blocks.number(slot, random());
                   });
}

// `vary` moves a row by an amount from 0 to 1, which is always 0 in class 0. The host's packing of
// the rows is timed too.
Experiment fixed_against_random_rows(const SampleRequest& request,
                                     const std::function<void(SampleRow&, double)>& vary) {
  const auto rows = std::make_shared<std::vector<std::vector<SampleRow>>>(kSlots);
  const auto blocks = std::make_shared<Blocks>();
  blocks->plan(0, request);
  const SamplePlan& plan = blocks->plan_of(0);
  const auto prepare = [=, &plan](size_t slot, int input_class, Random& random) {
    const double sigma = request.sigma.value_or(request.sigma_min.value_or(0));
    (*rows)[slot].assign(plan.block_rows, {0, sigma, 0});
    for (SampleRow& row : (*rows)[slot]) {
      vary(row, 0x1p-53 * static_cast<double>((random() >> 11) * input_class));
    }
    blocks->number(slot, random());
  };
  const auto run = [=, &plan](size_t slot) {
    plan.pack((*rows)[slot].data(), plan.block_rows,
              blocks->records[slot].data() + sizeof(layout::SamplerInput));
    return blocks->run(slot);
  };
  return {prepare, run};
}

void add_row_cases(const Sampler& sampler, const SampleRequest& request, std::vector<Case>& cases) {
  const auto add = [&](const char* classes, bool hidden, auto vary) {
    cases.push_back({request.sampler, classes, hidden ? Claim::kHidden : Claim::kLeaks,
                     [=] { return fixed_against_random_rows(request, vary); }});
  };
  if (request.has_centers) {
    add("centres: 0, random", sampler.hides >= Hides::kCenter,
        [](SampleRow& row, double amount) { row.center = -1000 * amount; });
  }
  if (request.has_sigmas) {
    const double widest = sampler.examples[0].sigma.value_or(0);
    add("widths: least, random", sampler.hides >= Hides::kSigma,
        [=](SampleRow& row,
            double amount) {  // Mostly narrow ones, where rounding to integers matters most.
          row.sigma *= std::pow(widest / row.sigma, std::pow(amount, 4));
        });
  }
  if (request.has_syndromes) {
    const auto modulus = static_cast<double>(request.modulus.value_or(0));
    add("syndromes: 0, random", true, [=](SampleRow& row, double amount) {
      row.syndrome = static_cast<int64_t>(modulus * amount);
    });
  }
}

// A sampler's first example without rows, and its first with them, stand for it. With rows, fixed
// bits would fix the number of rounds, which is public; trial_cases.cpp covers those trials.
std::vector<Case> sampler_cases() {
  std::vector<Case> cases;
  for (const Sampler& sampler : all_samplers()) {
    bool seen[2] = {};
    for (SampleRequest request : sampler.examples) {
      const bool has_rows = request.has_centers || request.has_sigmas || request.has_syndromes;
      if (std::exchange(seen[has_rows], true)) continue;
      request.sampler = sampler.name;
      request.generator = layout::kAesPrng;
      if (has_rows) {
        add_row_cases(sampler, request, cases);
        continue;
      }
      const Claim claim = sampler.hides == Hides::kNothing ? Claim::kLeaks : Claim::kHidden;
      cases.push_back({request.sampler, "bits: fixed, random", claim,
                       [=] { return fixed_against_random_bits(request); }});
      if (claim == Claim::kLeaks || (sampler.takes & kCentersOption) != 0) continue;
      cases.push_back({request.sampler, "centre: 0, random", claim,
                       [=] { return zero_against_random_center(request); }});
    }
  }
  // The binomial sampler adds least to a generator's own time.
  for (const layout::Generator generator : {layout::kShakePrng, layout::kTriviumPrng}) {
    SampleRequest request{"binomial", generator, {}, {}, {}, {}, 32, {}, {}};
    cases.push_back({std::string(generator_names()[generator]), "bits: fixed, random",
                     Claim::kHidden, [=] { return fixed_against_random_bits(request); }});
  }
  return cases;
}

const AddCases kSamplerCases(sampler_cases);

}  // namespace
}  // namespace pqaccel::timing
