// The rejection samplers' trials on plain streams, with a port for each word. Bambu takes minutes
// over a deep loop, so a trial that is one loop in the kernel is cut into several here.
//
// An item is one accepted sample. `shape` has the number of trials that give `count` of them, and
// in its high half the length of a plane. `data` has the sampler's parameters.
#pragma once

#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/sampler/rejection/rules.hpp"

namespace pqaccel {
namespace kernel {

using Port = Stream<Beat>&;

template <typename Body>
PQ_INLINE void for_each_trial(Port shape, Body body) {
  const uint32_t trials = low_half(shape.read());
  for (uint32_t t = 0; t < trials; ++t) {
    PQ_PIPELINE;
    body();
  }
}

struct ProposalPorts {
  Port samples, uniforms, exponents, scales;

  PQ_INLINE void write(Proposal proposal) {
    samples.write(proposal.sample);
    uniforms.write(proposal.uniform);
    exponents.write(proposal.exponent);
    scales.write(proposal.scale);
  }
};

PQ_INLINE Target read_target(Port data) {
  return {data.read(), data.read(), data.read(), data.read(), low_half(data.read())};
}

// A sum passes from stage to stage at terms 11, 7 and 3 of its series.
inline void start_powers(Port shape, Port exponents, Port halvings, Port rests, Port sums,
                         uint32_t /*count*/) {
  for_each_trial(shape, [&] {
    uint64_t x = exponents.read();
    halvings.write(take_halvings(x));
    rests.write(x);
    sums.write(alternating_sum<ExpSeries, 11>(x));
  });
}

template <typename Series, unsigned From>
void extend_sums(Port shape, Port variables, Port inner, Port outer, uint32_t /*count*/) {
  for_each_trial(shape, [&] {
    const uint64_t v = variables.read();
    outer.write(Horner<Series, From, From - 4>::steps(inner.read(), v));
  });
}

inline void give_verdicts(Port shape, Port samples, Port uniforms, Port scales, Port halvings,
                          Port rests, Port sums, Port outcomes, uint32_t /*count*/) {
  for_each_trial(shape, [&] {
    const uint64_t rest = rests.read();
    const Exponential power{low_half(halvings.read()),
                            Horner<ExpSeries, 3, 0>::steps(sums.read(), rest)};
    const bool accepted = uniforms.read() < chance(power, scales.read());
    outcomes.write(outcome(static_cast<int32_t>(samples.read()), accepted));
  });
}

inline void try_bernoulli(Port shape, Port data, Port w0, Port w1, Port w2, Port w3, Port w4,
                          Port w5, Port w6, Port w7, Port outcomes, uint32_t /*count*/) {
  BernoulliTrial trial;
  trial.load(data);
  for_each_trial(shape, [&] {
    outcomes.write(trial({{w0.read(), w1.read(), w2.read(), w3.read(), w4.read(), w5.read(),
                           w6.read(), w7.read()}}));
  });
}

inline void propose_ziggurat(Port shape, Port data, Port w0, Port w1, Port samples, Port uniforms,
                             Port exponents, Port scales, uint32_t /*count*/) {
  ZigguratTrial trial;
  trial.load(data);
  ProposalPorts out{samples, uniforms, exponents, scales};
  for_each_trial(shape, [&] { out.write(trial.propose({{w0.read(), w1.read()}})); });
}

template <typename Rule>
void propose_aimed(Port shape, Port data, Port w0, Port w1, Port w2, Port samples, Port uniforms,
                   Port exponents, Port scales, uint32_t /*count*/) {
  const Target target = read_target(data);
  ProposalPorts out{samples, uniforms, exponents, scales};
  for_each_trial(shape, [&] {
    out.write(Rule::propose({{w0.read(), w1.read(), w2.read()}}, target));
  });
}

inline void square_radii(Port shape, Port w0, Port squares, uint32_t /*count*/) {
  for_each_trial(shape, [&] { squares.write(squared_radius(w0.read())); });
}

inline void take_roots(Port shape, Port squares, Port radii, uint32_t /*count*/) {
  for_each_trial(shape, [&] { radii.write(square_root(squares.read())); });
}

inline void start_cosines(Port shape, Port w1, Port angles, Port sums, uint32_t /*count*/) {
  for_each_trial(shape, [&] {
    const uint64_t angle = squared_angle(w1.read());
    angles.write(angle);
    sums.write(alternating_sum<CosSeries, 7>(angle));
  });
}

inline void project_radii(Port shape, Port radii, Port angles, Port sums, Port normals,
                          uint32_t /*count*/) {
  for_each_trial(shape, [&] {
    const uint64_t angle = angles.read();
    normals.write(project(radii.read(), Horner<CosSeries, 3, 0>::steps(sums.read(), angle)));
  });
}

inline void round_normals(Port shape, Port data, Port normals, Port w1, Port w2, Port samples,
                          Port uniforms, Port exponents, Port scales, uint32_t /*count*/) {
  const Target target = read_target(data);
  ProposalPorts out{samples, uniforms, exponents, scales};
  for_each_trial(shape, [&] {
    out.write(CosacRule::round_normal(normals.read(), w1.read(), w2.read(), target));
  });
}

// Sends each block's planes, which one generator made in turn, to their ports.
template <typename... Ports>
PQ_INLINE void deal_planes(Port shape, Port planes, Ports&... ports) {
  const Beat sizes = shape.read();
  for (uint32_t done = 0; done < low_half(sizes); done += high_half(sizes)) {
    const bool in_order[] = {(copy_beats(planes, ports, high_half(sizes)), true)...};
    static_cast<void>(in_order);
  }
}

inline void deal_two(Port shape, Port planes, Port w0, Port w1, uint32_t /*count*/) {
  deal_planes(shape, planes, w0, w1);
}

inline void deal_three(Port shape, Port planes, Port w0, Port w1, Port w2, uint32_t /*count*/) {
  deal_planes(shape, planes, w0, w1, w2);
}

inline void deal_eight(Port shape, Port planes, Port w0, Port w1, Port w2, Port w3, Port w4,
                       Port w5, Port w6, Port w7, uint32_t /*count*/) {
  deal_planes(shape, planes, w0, w1, w2, w3, w4, w5, w6, w7);
}

}  // namespace kernel
}  // namespace pqaccel
