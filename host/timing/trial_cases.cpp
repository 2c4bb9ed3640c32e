// The rejection samplers' trials on chosen words, and their exponential beside Sun's Algorithm 3.
#include <array>

#include "host/model/cpu.hpp"
#include "host/model/samplers/rejection_samplers.hpp"
#include "host/sampler/rejection_tables.hpp"
#include "host/timing/von_neumann.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

using layout::kBlockTrials;
using layout::kMaxTrialWords;
using model::RejectionMethod;

struct Planes {
  alignas(64) uint64_t words[kMaxTrialWords][kBlockTrials];

  void run(const model::RejectionPlan& plan, layout::SampleBlock& out) const {
    const uint64_t* starts[kMaxTrialWords];
    for (size_t k = 0; k < kMaxTrialWords; ++k) starts[k] = words[k];
    model::routines<model::RejectionRoutines>().try_planes(plan, starts, out);
  }
};

// Every trial accepts in both classes. In class 0 they all give the sample nearest the centre.
Experiment one_sample_against_many(const model::RejectionPlan& plan) {
  using Row = std::array<uint64_t, kMaxTrialWords>;
  struct State {
    Planes planes[kSlots];
    layout::SampleBlock out;
    std::vector<Row> accepted;  // the first is the nearest
  };
  const auto state = std::make_shared<State>();
  Random search(1);
  for (int32_t nearest = INT32_MAX; state->accepted.size() < kBlockTrials;) {
    Row row;
    for (size_t k = 0; k < kMaxTrialWords; ++k) {
      std::fill_n(state->planes[0].words[k], kBlockTrials, row[k] = search());
    }
    state->planes[0].run(plan, state->out);
    if (state->out.count == 0) continue;
    state->accepted.push_back(row);
    if (std::abs(state->out.samples[0]) >= nearest) continue;
    nearest = std::abs(state->out.samples[0]);
    std::swap(state->accepted.front(), state->accepted.back());
  }
  const auto prepare = [=](size_t slot, int input_class, Random& random) {
    for (size_t t = 0; t < kBlockTrials; ++t) {
      const Row& row = state->accepted[random() % kBlockTrials * input_class];
      for (size_t k = 0; k < kMaxTrialWords; ++k) state->planes[slot].words[k][t] = row[k];
    }
  };
  return {prepare, [=](size_t slot) {
            state->planes[slot].run(plan, state->out);
            return true;
          }};
}

constexpr uint64_t kJustBelowLn2 = constants::kLn2 - 1;

// 1,024 coins that come up with chance exp(-x). Their random words are made beforehand.
struct Coins {
  alignas(64) uint64_t x[kSlots][kBlockTrials];
  uint64_t words[kSlots][4 * kBlockTrials];  // Algorithm 3 takes 3.0 a coin, give or take 0.03
  volatile size_t heads;
};

template <typename Toss>
Experiment coins(size_t count, Toss toss) {
  const auto state = std::make_shared<Coins>();
  const auto prepare = [=](size_t slot, int input_class, Random& random) {
    std::fill_n(state->x[slot], count, kJustBelowLn2 * input_class);
    fill_random(state->words[slot], 8 * std::max<size_t>(4 * count, 32), random);
  };
  return {prepare, [=](size_t slot) {
            const size_t heads = toss(state->x[slot], state->words[slot], count);
            state->heads = heads;
            return count > 1 || heads == 1;
          }};
}

size_t toss_by_series(uint64_t* x, const uint64_t* words, size_t count) {
  model::routines<model::RejectionRoutines>().exp_minus(x, count);
  size_t heads = 0;
  for (size_t i = 0; i < count; ++i) heads += ((words[i] >> 1) - x[i]) >> 63;
  return heads;
}

size_t toss_by_algorithm_3(const uint64_t* x, const uint64_t* words, size_t count) {
  const auto next = [&] { return *words++; };
  size_t heads = 0;
  for (size_t i = 0; i < count; ++i) heads += leaky_bernoulli_exp(x[i], next).accepted ? 1 : 0;
  return heads;
}

std::vector<Case> trial_cases() {
  std::vector<Case> cases;
  const auto add = [&](const char* name, auto make_plan) {
    cases.push_back({name, "samples: one, random", Claim::kHidden,
                     [=] { return one_sample_against_many(make_plan()); }});
  };
  const auto aimed = [](RejectionMethod method, double sigma, double least) {
    return [=] { return model::aimed_plan(method, sigma, 0.3, model::hiding_for(method, least)); };
  };
  add("bernoulli", [] { return model::bernoulli_plan(bernoulli_table(254, 0)); });
  add("ziggurat", [] { return model::ziggurat_plan(ziggurat_table(215, 0)); });
  add("generic", aimed(RejectionMethod::kGeneric, 100, 0));
  add("generic-hidden-sigma", aimed(RejectionMethod::kGeneric, 100, 2));
  add("cosac", aimed(RejectionMethod::kCosac, 2, 0));
  add("falcon", aimed(RejectionMethod::kFalcon, 1.5, 1.3));
  cases.push_back({"exp, by series", "1,024 coins, x: 0, ln 2", Claim::kHidden,
                   [] { return coins(kBlockTrials, toss_by_series); }});
  cases.push_back({"exp, Algorithm 3", "1,024 coins, x: 0, ln 2", Claim::kHidden,
                   [] { return coins(kBlockTrials, toss_by_algorithm_3); }});
  cases.push_back({"exp, Algorithm 3", "one accepted, x: 0, ln 2", Claim::kLeaks,
                   [] { return coins(1, toss_by_algorithm_3); }});
  return cases;
}

const AddCases kTrialCases(trial_cases);

}  // namespace
}  // namespace pqaccel::timing
