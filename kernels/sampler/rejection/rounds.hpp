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

// `Count` targets, the latest outcome of each, and the list of those that have no sample yet.
template <typename Rule, unsigned Count>
class Waiting {
 public:
  PQ_INLINE void aim(unsigned index, Target target) {
    centers_.store(index, target.center);
    widths_.store(index, target.width);
    inverses_.store(index, target.inverse);
    scales_.store(index, target.scale);
    floors_.store(index, target.floor);
    rejected_.store(index, static_cast<uint16_t>(index));
  }

  PQ_INLINE Beat result(unsigned index) const { return results_[index]; }

  // Tries each of the first `waiting` in the list. Rows come in pairs, so an odd round reads one
  // more. If `streams`, every trial is for target 0 instead, and its outcome goes to the sink.
  template <typename Sink>
  PQ_INLINE void attempt(Stream<AimedWords>& rows, uint32_t waiting, bool streams, Sink& sink) {
    // The list is copied while the sponges start.
    PQ_LOOP(queue_targets)
    for (uint32_t t = 0; t != (streams ? 0 : waiting); ++t) {
      PQ_PIPELINE;
      queue_.store(t, rejected_[t]);
    }
    uint32_t left = 0;
    PQ_LOOP(attempt_targets)
    for (uint32_t t = 0; t != waiting + waiting % 2; ++t) {
      PQ_PIPELINE_OF(1, 5 + Rule::kDepth + kVerdictDepth);
      const unsigned index = queue_[t % Count] & (all_of(!streams, t < waiting) ? Count - 1 : 0);
      const Target target{centers_[index], widths_[index], inverses_[index], scales_[index],
                          floors_[index]};
      const Beat trial = verdict(Rule::propose(rows.read(), target));
      write_if(streams, sink, trial);
      results_.store(t < waiting ? index : Count, trial);
      rejected_.store(left % Count, static_cast<uint16_t>(index));
      left += all_of(!streams, t < waiting, high_half(trial) == 0) ? 1 : 0;
    }
    left_ = left;
  }

  // The targets that the last round rejected.
  PQ_INLINE uint32_t left() const { return left_; }

 private:
  static_assert(is_power_of_two(Count), "an index is masked");

  Ram<uint64_t, Count, Waiting, 0> centers_;
  Ram<uint64_t, Count, Waiting, 1> widths_;
  Ram<uint64_t, Count, Waiting, 2> inverses_;
  Ram<uint64_t, Count, Waiting, 3> scales_;
  Ram<uint32_t, Count, Waiting, 4> floors_;
  Ram<uint16_t, Count, Waiting, 5> queue_;
  Ram<uint16_t, Count, Waiting, 6> rejected_;
  Ram<Beat, Count + 1, Waiting, 7> results_;  // the last takes an odd round's spare trial
  uint32_t left_;
};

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
                                          smaller(trials + trials % 2, layout::kBlockTrials));
  PQ_LOOP(request_trials)
  for (uint32_t done = 0; done < trials; done += layout::kBlockTrials) {
    if (round == 0) key.block = blocks.read();
    request_round(requests, order, layout::kAimedWords, key.key, key.block);
  }
  requests.write(kEndOfPlanes);
}

template <typename Targets, typename Sink>
void attempt_round(Stream<AimedWords>& rows, Targets& targets, uint32_t trials, bool streams,
                   Sink& sink) {
  targets.attempt(rows, trials, streams, sink);
}

template <unsigned Sponges, typename Targets, typename Sink>
void run_round(Stream<Beat>& blocks, RoundKey& key, uint32_t round, Targets& targets,
               uint32_t trials, bool streams, Sink& sink) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> requests("requests");
  Stream<AimedWords, 512> rows("rows");
  PQ_STAGE(request_trials(blocks, key, round, trials, requests));
  PQ_STAGE(make_rows<layout::kAimedWords, Sponges>(requests, rows));
  PQ_STAGE(attempt_round(rows, targets, trials, streams, sink));
  PQ_JOIN();
}

// Runs rounds until every target has a sample, and returns whether they all do.
template <unsigned Sponges, typename Targets, typename Sink>
PQ_SHARED bool run_rounds(Stream<Beat>& blocks, RoundKey& key, uint32_t first_round,
                          Targets& targets, uint32_t trials, bool streams, Sink& sink) {
  PQ_HLS(INLINE off);
  PQ_LOOP(run_rounds)
  for (uint32_t round = 0; round < layout::kMaxRounds && trials != 0; ++round) {
    run_round<Sponges>(blocks, key, first_round + round, targets, trials, streams, sink);
    trials = targets.left();
  }
  return trials == 0;
}

}  // namespace kernel
}  // namespace pqaccel
