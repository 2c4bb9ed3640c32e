// Rejection sampling with a target for each sample. A trial's verdict comes long after the next
// trial starts, so the targets are tried in rounds, and each round ends by draining the pipeline.
#pragma once

#include "kernels/sampler/rejection/rules.hpp"
#include "kernels/sampler/sampler_core.hpp"

namespace pqaccel {
namespace kernel {

// Like route_records, and also gives the header to the stage that reads `data`.
inline void route_aimed_records(Stream<Beat>& in, Stream<Beat>& blocks, Stream<Beat>& header,
                                Stream<Beat>& data, uint32_t count) {
  const SamplerShape shape(in);
  shape.send(blocks);
  shape.send(header);
  route_blocks(shape, in, blocks, data, count);
}

// The sink of rounds that never stream.
struct NoSink {};
PQ_INLINE void write_if(bool /*enabled*/, NoSink& /*sink*/, Beat /*beat*/) {}

// `Count` targets, and the queue of those to try in the next round.
template <unsigned Count>
struct Aims {
  static_assert(is_power_of_two(Count), "an index is masked");

  Ram<uint64_t, Count, Aims, 0> centers;
  Ram<uint64_t, Count, Aims, 1> widths;
  Ram<uint64_t, Count, Aims, 2> inverses;
  Ram<uint64_t, Count, Aims, 3> scales;
  Ram<uint32_t, Count, Aims, 4> floors;
  Ram<uint16_t, Count, Aims, 5> queue;
};

// The latest outcome of each target, and the `left` that the last round rejected.
template <unsigned Count>
struct Outcomes {
  Ram<Beat, Count + 1, Outcomes, 0> results;  // the last takes an odd round's spare trial
  Ram<uint16_t, Count, Outcomes, 1> rejected;
  uint32_t left;
};

template <unsigned Count>
struct Waiting {
  Aims<Count> aims;
  Outcomes<Count> outcomes;
};

// These two move the first `count` targets in, and their outcomes out.
template <unsigned Count>
void load_targets(Stream<Target>& targets, Aims<Count>& aims, uint32_t count) {
  PQ_LOOP(load_targets)
  for (unsigned i = 0; i != count; ++i) {
    PQ_PIPELINE;
    const Target target = targets.read();
    aims.centers.store(i, target.center);
    aims.widths.store(i, target.width);
    aims.inverses.store(i, target.inverse);
    aims.scales.store(i, target.scale);
    aims.floors.store(i, low_half(target.floor));
    aims.queue.store(i, static_cast<uint16_t>(i));
  }
}

template <unsigned Count>
void send_results(const Outcomes<Count>& outcomes, Stream<Beat>& out, uint32_t count) {
  send_range(outcomes.results, 0, count, out);
}

// Rows come in pairs, so an odd round has a spare trial.
PQ_INLINE uint32_t with_spare(uint32_t trials) { return trials + trials % 2; }

// A stage: the first `trials` of the queue. If `streams`, every trial is for target 0 instead.
template <unsigned Count>
void fetch_targets(const Aims<Count>& aims, Stream<Target>& targets, Stream<uint16_t>& indices,
                   uint32_t trials, bool streams) {
  PQ_LOOP(fetch_targets)
  for (uint32_t t = 0; t != with_spare(trials); ++t) {
    PQ_PIPELINE_OF(1, 5);
    const unsigned index = aims.queue[t % Count] & (all_of(!streams, t < trials) ? Count - 1 : 0);
    targets.write({aims.centers[index], aims.widths[index], aims.inverses[index],
                   aims.scales[index], aims.floors[index]});
    indices.write(static_cast<uint16_t>(index));
  }
}

// Two stages: the halves of each trial.
template <typename Rule>
void propose_samples(Stream<AimedWords>& rows, Stream<Target>& targets, Stream<Proposal>& proposals,
                     uint32_t trials) {
  PQ_LOOP(propose_samples)
  for (uint32_t t = 0; t != with_spare(trials); ++t) {
    PQ_FREE_PIPELINE(2 + Rule::kDepth);
    const AimedWords words = rows.read();
    proposals.write(Rule::propose(words, targets.read()));
  }
}

inline void judge_proposals(Stream<Proposal>& proposals, Stream<Beat>& judged, uint32_t trials) {
  PQ_LOOP(judge_proposals)
  for (uint32_t t = 0; t != with_spare(trials); ++t) {
    PQ_FREE_PIPELINE(2 + kVerdictDepth);
    judged.write(verdict(proposals.read()));
  }
}

// A stage. If `streams`, the outcomes go to the sink, and no target is left.
template <unsigned Count, typename Sink>
void keep_outcomes(Outcomes<Count>& outcomes, Stream<Beat>& judged, Stream<uint16_t>& indices,
                   Sink& sink, uint32_t trials, bool streams) {
  uint32_t left = 0;
  PQ_LOOP(keep_outcomes)
  for (uint32_t t = 0; t != with_spare(trials); ++t) {
    PQ_PIPELINE;
    const Beat trial = judged.read();
    const uint16_t index = indices.read();
    write_if(streams, sink, trial);
    outcomes.results.store(t < trials ? index : Count, trial);
    outcomes.rejected.store(left % Count, index);
    left += all_of(!streams, t < trials, high_half(trial) == 0) ? 1 : 0;
  }
  outcomes.left = left;
}

// The stream's key, and the block that its rounds belong to.
struct RoundKey {
  PQ_INLINE explicit RoundKey(const SamplerShape& shape) : generator(shape.generator()) {
    shape.get_key(key);
  }

  GeneratorKey key;
  uint32_t generator;
  Beat block = 0;
};

// Round 0 starts a block, and reads its number. `trials` may then span several whole blocks.
inline void request_trials(Stream<Beat>& blocks, RoundKey& key, uint32_t round, uint32_t trials,
                           Stream<Beat>& requests) {
  const PlaneOrder order = PlaneOrder::of(key.generator, round * layout::kAimedWords,
                                          smaller(with_spare(trials), layout::kBlockTrials));
  PQ_LOOP(request_trials)
  for (uint32_t done = 0; done < trials; done += layout::kBlockTrials) {
    if (round == 0) key.block = blocks.read();
    request_round(requests, order, layout::kAimedWords, key.key, key.block);
  }
  requests.write(kEndOfPlanes);
}

template <typename Rule, unsigned Sponges, unsigned Count, typename Sink>
void run_round(Stream<Beat>& blocks, RoundKey& key, uint32_t round, const Aims<Count>& aims,
               Outcomes<Count>& outcomes, uint32_t trials, bool streams, Sink& sink) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> requests("requests");
  Stream<AimedWords, 512> rows("rows");
  Stream<Target, 8> round_targets("round_targets");
  Stream<Proposal, 64> proposals("proposals");  // its fields may be written that far apart
  Stream<Beat, 8> judged("judged");
  Stream<uint16_t, 512> indices("indices");  // bypasses both halves
  PQ_STAGE(request_trials(blocks, key, round, trials, requests));
  PQ_STAGE(make_rows<layout::kAimedWords, Sponges>(requests, rows));
  PQ_STAGE(fetch_targets(aims, round_targets, indices, trials, streams));
  PQ_STAGE(propose_samples<Rule>(rows, round_targets, proposals, trials));
  PQ_STAGE(judge_proposals(proposals, judged, trials));
  PQ_STAGE(keep_outcomes(outcomes, judged, indices, sink, trials, streams));
  PQ_JOIN();
}

// Runs rounds until every target has a sample, and returns whether they all do.
template <typename Rule, unsigned Sponges, unsigned Count, typename Sink>
bool run_rounds(Stream<Beat>& blocks, RoundKey& key, uint32_t first_round, Waiting<Count>& waiting,
                uint32_t trials, bool streams, Sink& sink) {
  PQ_LOOP(run_rounds)
  for (uint32_t round = 0; round < layout::kMaxRounds && trials != 0; ++round) {
    run_round<Rule, Sponges>(blocks, key, first_round + round, waiting.aims, waiting.outcomes,
                             trials, streams, sink);
    trials = waiting.outcomes.left;
    PQ_LOOP(queue_targets)
    for (uint32_t t = 0; t != trials; ++t) {
      PQ_PIPELINE;
      waiting.aims.queue.store(t, waiting.outcomes.rejected[t]);
    }
  }
  return trials == 0;
}

}  // namespace kernel
}  // namespace pqaccel
