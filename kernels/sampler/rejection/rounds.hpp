// Rejection sampling with a target for each sample. A trial's verdict comes long after the next
// trial starts, so the targets are tried in rounds, and each round ends by draining the pipeline.
#pragma once

#include "kernels/sampler/rejection/rules.hpp"
#include "kernels/sampler/sampler_core.hpp"

namespace pqaccel {
namespace kernel {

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
    queue_.store(index, static_cast<uint16_t>(index));
  }

  PQ_INLINE Beat result(unsigned index) const { return results_[index]; }

  // Tries each of the first `waiting` in the list. Rows come in pairs, so an odd round reads one
  // more. If `streams`, every trial is for target 0 instead, and its outcome goes to the sink.
  template <typename Sink>
  PQ_INLINE void attempt(Stream<Beat>& first, Stream<Beat>& second, Stream<Beat>& third,
                         uint32_t waiting, bool streams, Sink& sink) {
    uint32_t left = 0;
    PQ_LOOP(attempt_targets)
    for (uint32_t t = 0; t < waiting + waiting % 2; ++t) {
      PQ_PIPELINE_OF(1, 80);
      const unsigned index = streams ? 0 : queue_[t % Count];
      const Target target{centers_[index], widths_[index], inverses_[index], scales_[index],
                          floors_[index]};
      const AimedWords row{{first.read(), second.read(), third.read()}};
      const Beat trial = verdict(Rule::propose(row, target));
      write_if(streams, sink, trial);
      results_.store(t < waiting ? index : Count, trial);
      rejected_.store(left % Count, static_cast<uint16_t>(index));
      left += all_of(!streams, t < waiting, high_half(trial) == 0) ? 1 : 0;
    }
    left_ = left;
  }

  // Makes the last round's rejections the list, and returns their number.
  PQ_INLINE uint32_t requeue() {
    PQ_LOOP(requeue_targets)
    for (uint32_t t = 0; t < left_; ++t) {
      PQ_PIPELINE;
      queue_.store(t, rejected_[t]);
    }
    return left_;
  }

 private:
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

// A round's three planes have a FIFO each. `plane` is the lowest of those that the row belongs to.
template <unsigned Count>
PQ_INLINE void write_row(Words<Count> row, unsigned plane, Stream<Beat>& first,
                         Stream<Beat>& second, Stream<Beat>& third) {
  if (plane == 0) first.write(row[0]);
  if (Count == 3 || plane == 1) second.write(row[1 % Count]);
  if (Count == 3 || plane == 2) third.write(row[2 % Count]);
}

// The stream's key, and the block that its rounds belong to.
struct RoundKey {
  PQ_INLINE explicit RoundKey(const SamplerShape& shape) : generator(shape.generator()) {
    PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
      PQ_HLS(UNROLL);
      key[i] = shape.key(i);
    }
  }

  GeneratorKey key;
  uint32_t generator;
  Beat block = 0;
};

// Round 0 starts a block, and reads its number. `trials` may then span several whole blocks.
template <unsigned Generators>
void generate_round(Stream<Beat>& blocks, RoundKey& key, uint32_t round, uint32_t trials,
                    Stream<Beat>& first, Stream<Beat>& second, Stream<Beat>& third) {
  static_assert(Generators == 1 || Generators == 3, "a generator for each plane, or one for all");
  PQ_LOOP(round_blocks)
  for (uint32_t done = 0; done < trials; done += layout::kBlockTrials) {
    if (round == 0) key.block = blocks.read();
    PQ_LOOP(round_planes)
    for (unsigned plane = 0; plane < layout::kAimedWords; plane += Generators) {
      keystreams<Generators>(key.generator, key.key, key.block, round * layout::kAimedWords + plane,
                             smaller(trials + trials % 2, layout::kBlockTrials), plane, first,
                             second, third);
    }
  }
}

template <typename Targets, typename Sink>
void attempt_round(Stream<Beat>& first, Stream<Beat>& second, Stream<Beat>& third, Targets& targets,
                   uint32_t trials, bool streams, Sink& sink) {
  targets.attempt(first, second, third, trials, streams, sink);
}

template <unsigned Generators, typename Targets, typename Sink>
void run_round(Stream<Beat>& blocks, RoundKey& key, uint32_t round, Targets& targets,
               uint32_t trials, bool streams, Sink& sink) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, layout::kBlockTrials> first("first");
  Stream<Beat, layout::kBlockTrials> second("second");
  Stream<Beat, 32> third("third");
  PQ_STAGE(generate_round<Generators>(blocks, key, round, trials, first, second, third));
  PQ_STAGE(attempt_round(first, second, third, targets, trials, streams, sink));
  PQ_JOIN();
}

// Runs rounds until every target has a sample, and returns whether they all do.
template <unsigned Generators, typename Targets, typename Sink>
PQ_SHARED bool run_rounds(Stream<Beat>& blocks, RoundKey& key, uint32_t first_round,
                          Targets& targets, uint32_t trials, bool streams, Sink& sink) {
  PQ_HLS(INLINE off);
  PQ_LOOP(run_rounds)
  for (uint32_t round = 0; round < layout::kMaxRounds && trials != 0; ++round) {
    run_round<Generators>(blocks, key, first_round + round, targets, trials, streams, sink);
    trials = targets.requeue();
  }
  return trials == 0;
}

}  // namespace kernel
}  // namespace pqaccel
