// The lane of generic, cosac and falcon (kernels/interface/rejection_layout.hpp):
//
//   route_aimed_records -> derive_targets -> sample_targets -> pack_outcomes
//
// Give sampler_core an AimedSampler<Rule>.
#pragma once

#include "kernels/sampler/rejection/rounds.hpp"

namespace pqaccel {
namespace kernel {

// Sends the parameters' own aim, and then each of the payloads'.
template <typename Rule>
void derive_targets(Stream<Beat>& header, Stream<Beat>& data, Stream<Target>& targets,
                    uint32_t count) {
  constexpr unsigned kAimBeats = beats_of<layout::Aim>();
  const SamplerShape shape(header);
  const Beat hiding = data.read();
  const uint32_t floor = low_half(data.read());
  skip_beats(data, beats_of<layout::AimedParameters>() - 2 - kAimBeats);
  Beat center = 0;
  const uint32_t beats = kAimBeats + count * shape.payload_beats();
  PQ_LOOP(derive_targets)
  for (uint32_t i = 0; i != beats; ++i) {
    PQ_PIPELINE_OF(1, kTargetDepth);
    const Beat beat = data.read();
    center = i % kAimBeats == 0 ? beat : center;
    write_if(i % kAimBeats == 1, targets, target_for<Rule>(center, beat, hiding, floor));
  }
}

// Without payloads, all the blocks go through the pipeline as one round.
template <typename Rule, unsigned Sponges>
void sample_targets(Stream<Beat>& blocks, Stream<Target>& targets, Stream<Beat>& outcomes,
                    uint32_t count) {
  const SamplerShape shape(blocks);
  const bool streams = shape.payload_beats() == 0;
  const uint32_t together = streams ? count : 1;
  const unsigned aims = streams ? 0 : layout::kBlockTrials;
  RoundKey key(shape);
  Waiting<layout::kBlockTrials> waiting;
  load_targets(targets, waiting.aims, 1);
  PQ_LOOP(sample_blocks)
  for (uint32_t item = 0; item < count; item += together) {
    load_targets(targets, waiting.aims, aims);
    run_rounds<Rule, Sponges>(blocks, key, 0, waiting, together * layout::kBlockTrials, streams,
                              outcomes);
    send_results(waiting.outcomes, outcomes, aims);
  }
}

template <typename Rule>
struct AimedSampler {};

template <typename Rule, unsigned Sponges>
struct SamplerLanes<AimedSampler<Rule>, 1, Sponges> {
  static void run_lanes(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 8> blocks("blocks");
    Stream<Beat, 8> header("header");
    Stream<Beat, 32> data("data");
    Stream<Target, layout::kBlockTrials> targets("targets");
    Stream<Beat, 32> outcomes("outcomes");
    PQ_STAGE(route_aimed_records(in, blocks, header, data, count));
    PQ_STAGE(derive_targets<Rule>(header, data, targets, count));
    PQ_STAGE(sample_targets<Rule, Sponges>(blocks, targets, outcomes, count));
    PQ_STAGE(pack_outcomes(outcomes, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
