// From trials to layout::SampleBlock records.
#pragma once

#include "kernels/interface/sampler_layout.hpp"
#include "kernels/prng/generator_key.hpp"

namespace pqaccel {
namespace kernel {

// What a trial gives: the sample in the low half, and whether it was accepted in the high half.
PQ_INLINE Beat outcome(int32_t sample, bool accepted) {
  return join_halves(static_cast<uint32_t>(sample), accepted ? 1 : 0);
}

// Steps a loop over trial `t` of block `item`.
PQ_INLINE void next_trial(uint32_t& item, uint32_t& t) {
  item += t == layout::kBlockTrials - 1 ? 1 : 0;
  t = (t + 1) % layout::kBlockTrials;
}

// Packs each block's accepted samples two to a beat, and then says how many there were.
inline void keep_accepted(Stream<Beat>& outcomes, Stream<Beat>& pairs, Stream<Beat>& counts,
                          uint32_t count) {
  PQ_LOOP(keep_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    uint32_t kept = 0;
    uint32_t held = 0;
    PQ_LOOP(keep_accepted)
    for (unsigned t = 0; t != layout::kBlockTrials; ++t) {
      PQ_PIPELINE;
      const Beat trial = outcomes.read();
      const bool accepted = high_half(trial) != 0;
      write_if(all_of(accepted, kept % 2 == 1), pairs, join_halves(held, low_half(trial)));
      held = accepted ? low_half(trial) : held;
      kept += accepted ? 1 : 0;
    }
    if (kept % 2 == 1) pairs.write(held);
    counts.write(kept);
  }
}

inline void write_sample_blocks(Stream<Beat>& pairs, Stream<Beat>& counts, Stream<Beat>& out,
                                uint32_t count) {
  constexpr unsigned kHeaderBeats = beats_of<layout::SampleBlock>() - layout::kBlockTrials / 2;
  PQ_LOOP(write_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    const uint32_t kept = low_half(counts.read());
    PQ_LOOP(write_block)
    for (unsigned i = 0; i != beats_of<layout::SampleBlock>(); ++i) {
      PQ_PIPELINE;
      const bool is_pair = all_of(i >= kHeaderBeats, 2 * (i - kHeaderBeats) < kept);
      const Beat pair = read_if(is_pair, pairs);
      out.write((pair & -Beat{is_pair}) | (kept & -Beat{i == 0}));
    }
  }
}

// Turns kBlockTrials outcomes into each of `count` records.
inline void pack_outcomes(Stream<Beat>& outcomes, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  // A block waits here whole, for its count, while the one before it leaves.
  Stream<Beat, layout::kBlockTrials> pairs("pairs");
  Stream<Beat, 4> counts("counts");
  PQ_STAGE(keep_accepted(outcomes, pairs, counts, count));
  PQ_STAGE(write_sample_blocks(pairs, counts, out, count));
  PQ_JOIN();
}

// One trial a cycle. The loop spans all the blocks, since it is too deep to drain after each.
template <typename Trial>
void run_trials(Stream<Beat>& data, Stream<Words<Trial::kWords>>& rows, Stream<Beat>& outcomes,
                uint32_t count) {
  Trial trial;
  trial.load(data);
  PQ_LOOP(run_trials)
  for (uint32_t item = 0, t = 0; item != count;) {
    PQ_PIPELINE_OF(1, Trial::kDepth);
    outcomes.write(trial(rows.read()));
    next_trial(item, t);
  }
}

// The Sampler (kernels/sampler/sampler_core.hpp) for a block of one round of kBlockTrials rows. A
// Trial has kWords; kDepth, in cycles; load(Stream<Beat>&), which reads its parameters; and
// operator()(Words<kWords>), which returns an outcome().
template <typename Trial>
struct TrialSampler {
  static constexpr unsigned kWords = Trial::kWords;

  static void run(Stream<Beat>& data, Stream<Words<kWords>>& rows, Stream<Beat>& out,
                  uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> outcomes("outcomes");
    PQ_STAGE(run_trials<Trial>(data, rows, outcomes, count));
    PQ_STAGE(pack_outcomes(outcomes, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
