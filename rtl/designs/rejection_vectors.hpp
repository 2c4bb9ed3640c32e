// The input and the verdict of a design in rejection.toml, whose file defines plan_of_design. A
// design that has a generator overwrites the words that are written here.
#pragma once

#include "host/model/cpu.hpp"
#include "host/model/testing/rejection_batches.hpp"
#include "kernels/sampler/rejection/rules.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design();

// A run has as many blocks as it has thousands of samples, as the generator's stage expects, so its
// planes are longer than the kernel's.
struct Trials {
  std::vector<Beats> words;
  Beats requests;

  Trials(const Run& run, uint32_t secret, uint32_t length)
      : words(model::trial_words(plan_of_design().method)) {
    const layout::SamplerHeader header = bench::sampler_header(layout::kShakePrng, secret);
    requests = beats_in(header.key);
    requests.push_back(words.size() | uint64_t{length} << 32);
    for (uint64_t block = 0; block < run.count / layout::kBlockTrials; ++block) {
      requests.push_back(block);
      for (uint64_t plane = 0; plane < words.size(); ++plane) {
        const uint64_t iv[] = {block, plane};
        Bytes bytes(size_t{8} * length);
        model::shake256({header.key, bytes_of(iv)}, bytes.data(), bytes.size());
        extend(words[plane], bytes);
      }
    }
  }

  // By the model, which takes whole blocks: a trial is accepted if a block full of it is.
  Beats outcomes() const {
    const model::RejectionPlan plan = plan_of_design();
    std::vector<Beats> planes(words.size());
    const uint64_t* starts[layout::kMaxTrialWords] = {};
    Beats all;
    for (size_t t = 0; t < words[0].size(); ++t) {
      for (size_t k = 0; k < words.size(); ++k) {
        planes[k].assign(layout::kBlockTrials, words[k][t]);
        starts[k] = planes[k].data();
      }
      layout::SampleBlock block{};
      model::routines<model::RejectionRoutines>().try_planes(plan, starts, block);
      all.push_back(block.count == 0 ? 0 : kernel::outcome(block.samples[0], true));
    }
    return all;
  }
};

// The shortest planes that give `count` samples under secret 0. The other secrets take the same.
inline uint32_t plane_length(const Run& run) {
  constexpr uint32_t kEnough = 2 * layout::kBlockTrials;
  const Beats outcomes = Trials(run, 0, kEnough).outcomes();
  uint32_t length = 0;
  for (uint32_t samples = 0; samples < run.count || length % 2 == 1; ++length) {
    if (length == kEnough) throw std::runtime_error("fewer than half the trials were accepted");
    for (size_t t = length; t < outcomes.size(); t += kEnough) samples += outcomes[t] >> 32;
  }
  return length;
}

// A table as it is in the shared block, or a kernel::Target.
inline Beats design_parameters() {
  using model::RejectionMethod;
  const model::RejectionPlan plan = plan_of_design();
  if (plan.method == RejectionMethod::kBernoulli) return beats_in(bytes_of(plan.bernoulli));
  if (plan.method == RejectionMethod::kZiggurat) return beats_in(bytes_of(plan.ziggurat));
  const auto derive = plan.method == RejectionMethod::kFalcon
                          ? kernel::target_for<kernel::FalconRule>
                          : kernel::target_for<kernel::GenericRule<kernel::CdtBase>>;
  const kernel::Target target =
      derive(plan.aimed.aim.center, plan.aimed.aim.width, plan.aimed.hiding, plan.aimed.center);
  return {target.center, target.width, target.inverse, target.scale, target.floor};
}

void write_inputs(const Run& run) {  // NOLINT(misc-definitions-in-headers): one to a program
  const uint32_t length = plane_length(run);
  const Trials trials(run, run.secret, length);
  write_stream("requests", trials.requests);
  write_stream("shape", {trials.words[0].size() | uint64_t{length} << 32});
  write_stream("data", design_parameters());
  for (size_t k = 0; k < trials.words.size(); ++k) {
    write_stream("w" + std::to_string(k), trials.words[k]);
  }
}

bool outputs_match_model(const Run& run) {  // NOLINT(misc-definitions-in-headers): likewise
  Beats outcomes = read_stream("outcomes");
  for (uint64_t& outcome : outcomes) outcome *= outcome >> 32;
  return outcomes == Trials(run, run.secret, read_stream("shape").at(0) >> 32).outcomes();
}

}  // namespace pqaccel::rtl
