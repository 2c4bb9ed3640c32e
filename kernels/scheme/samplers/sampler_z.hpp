// Falcon's SamplerZ on given octets, consumed as its specification says, for known answers
// (kernels/interface/rejection_layout.hpp). Its time depends on the number of octets.
#pragma once

#include "kernels/interface/launch.hpp"
#include "kernels/sampler/rejection/rules.hpp"

namespace pqaccel {
namespace kernel {

// A trial takes 10 octets for its proposal, and compares up to 8 more with a threshold.
constexpr unsigned kProposalOctets = 10, kTrialOctets = kProposalOctets + 8;

// A stage. `octets` gets each record's length, and then as many beats as that fills.
inline void aim_records(Stream<Beat>& in, Stream<Target>& targets, Stream<Beat>& octets,
                        uint32_t count) {
  enum Place : unsigned { kCenter, kWidth, kLeastWidth, kLength };
  constexpr unsigned kRecordBeats = beats_of<layout::SamplerZInput>();
  skip_beats(in, kWordBeats);
  Beat center = 0, width = 0;
  unsigned length = 0;
  PQ_LOOP(aim_records)
  for (uint32_t i = 0; i != count * kRecordBeats; ++i) {
    PQ_PIPELINE_OF(1, kTargetDepth);
    const Beat beat = in.read();
    const unsigned at = i % kRecordBeats;
    const unsigned given = smaller(low_half(beat), layout::kMaxSamplerZOctets);
    center = at == kCenter ? beat : center;
    width = at == kWidth ? beat : width;
    length = at == kLength ? given : length;
    write_if(at == kLeastWidth, targets, target_for<FalconRule>(center, width, beat, 0));
    write_if(at - kLength <= divide_up(length, 8), octets, at == kLength ? length : beat);
  }
}

// A stage. Where a trial starts depends on the one before, so this gives a trial at every octet,
// as big-endian numbers of 8, 2 and 8 octets. A record's length comes before its trials.
inline void slide_octets(Stream<Beat>& octets, Stream<Words<3>>& windows, uint32_t count) {
  PQ_LOOP(slide_records)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned length = octets.read() % 1024;
    windows.write({{length, 0, 0}});
    Beat held = 0, first = 0, middle = 0, last = 0;
    PQ_LOOP(slide_octets)
    for (unsigned end = 1; end != length + kTrialOctets; ++end) {
      PQ_PIPELINE;
      const bool reads = all_of(end % 8 == 1, end <= length);
      const Beat fresh = read_if(reads, octets);
      held = reads ? fresh : held >> 8;
      const Beat from_middle = once_known(held, middle), from_last = once_known(held, last);
      first = once_known(held, first) << 8 | from_middle >> 8;
      middle = (from_middle & 0xff) << 8 | from_last >> 56;
      last = from_last << 8 | (held & 0xff);
      write_if(end >= kTrialOctets, windows, {{first, middle, last}});
    }
  }
}

// The comparison goes from the top, and ends with the first octet that differs.
PQ_INLINE unsigned octets_compared(Beat difference) {
  unsigned compared = 1;
  PQ_UNROLLED for (unsigned i = 1; i < 8; ++i) compared += difference >> (8 * i) == 0 ? 1 : 0;
  return compared;
}

// A stage. After a record's length, `trials` gets each sample, and above it twice the octets that
// its trial took, plus one if it is accepted.
inline void try_octets(Stream<Target>& targets, Stream<Words<3>>& windows, Stream<Beat>& trials,
                       uint32_t count) {
  PQ_LOOP(try_records)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned length = windows.read()[0] % 1024;
    const Target target = targets.read();
    trials.write(length);
    PQ_LOOP(try_octets)
    for (unsigned start = 0; start != length; ++start) {
      PQ_FREE_PIPELINE(4 + FalconRule::kDepth + kVerdictDepth);
      const Words<3> window = windows.read();
      const Beat low_and_sign = (window[1] & 0xff00) | (window[1] & 1) << 16;
      const Proposal proposal = FalconRule::propose({{window[0], low_and_sign, 0}}, target);
      const uint64_t odds = chance(exp_minus(proposal.exponent), proposal.scale);
      const uint64_t threshold = odds == 0 ? 0 : 2 * odds - 1;
      const unsigned taken = kProposalOctets + octets_compared(window[2] ^ threshold);
      trials.write(
          join_halves(low_half(proposal.sample), 2 * taken + (window[2] < threshold ? 1 : 0)));
    }
  }
}

// A stage: counts only the trials that start where the last one ended.
inline void follow_trials(Stream<Beat>& trials, Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(follow_records)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned length = trials.read() % 1024;
    unsigned used = 0;
    Beat last = 0;
    PQ_LOOP(follow_trials)
    for (unsigned start = 0; start != length; ++start) {
      PQ_PIPELINE;
      const Beat trial = trials.read();
      used = once_known(trial, used);
      last = once_known(trial, last);
      const bool counts = all_of(high_half(last) % 2 == 0, used == start);
      last = counts ? trial : last;
      used += counts ? high_half(trial) / 2 % 32 : 0;
    }
    const bool found = all_of(high_half(last) % 2 != 0, used <= length);
    out.write(join_halves(found ? layout::kOk : layout::kGaveUp, found ? low_half(last) : 0));
    out.write(found ? used : 0);
    write_zeros(out, beats_of<layout::SamplerZOutput>() - 2);
  }
}

inline void sampler_z_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Target, 4> targets("targets");
  Stream<Beat, 256> octets("octets");  // bypasses the division
  Stream<Words<3>, 16> windows("windows");
  Stream<Beat, 16> trials("trials");
  PQ_STAGE(aim_records(in, targets, octets, count));
  PQ_STAGE(slide_octets(octets, windows, count));
  PQ_STAGE(try_octets(targets, windows, trials, count));
  PQ_STAGE(follow_trials(trials, out, count));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
