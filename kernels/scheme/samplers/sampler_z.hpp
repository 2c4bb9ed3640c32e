// Falcon's SamplerZ on given octets, consumed as its specification says, for known answers
// (kernels/interface/rejection_layout.hpp). It takes a trial at a time, and is not constant-time.
#pragma once

#include "kernels/interface/launch.hpp"
#include "kernels/sampler/rejection/rules.hpp"

namespace pqaccel {
namespace kernel {

class Octets {
 public:
  PQ_INLINE explicit Octets(Stream<Beat>& in)
      : length_(smaller(low_half(in.read()), layout::kMaxSamplerZOctets)) {
    load_range(in, beats_, 0, layout::kMaxSamplerZOctets / 8);
  }

  // The next `count` as a big-endian number. Those past the end are zero.
  PQ_INLINE Beat take(unsigned count) {
    Beat value = 0;
    PQ_LOOP(take_octets)
    for (unsigned i = 0; i < count; ++i, ++used_) {
      PQ_PIPELINE;
      value = value << 8 | (used_ < length_ ? beats_[used_ / 8] >> 8 * (used_ % 8) & 0xff : 0);
    }
    return value;
  }

  PQ_INLINE uint32_t used() const { return used_; }
  PQ_INLINE bool ran_out() const { return used_ > length_; }

 private:
  uint32_t length_;
  uint32_t used_ = 0;
  Ram<Beat, layout::kMaxSamplerZOctets / 8, Octets> beats_;
};

// Compares octets with the 64-bit threshold, from the top, until one differs.
PQ_INLINE bool octets_pass(Octets& octets, uint64_t chance) {
  uint64_t threshold = chance == 0 ? 0 : 2 * chance - 1;
  PQ_LOOP(compare_octets)
  for (unsigned i = 0; i < 8; ++i, threshold <<= 8) {
    const Beat octet = octets.take(1);
    if (octet != threshold >> 56) return octet < threshold >> 56;
  }
  return false;
}

inline void sampler_z_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  skip_beats(in, kWordBeats);
  PQ_LOOP(sampler_z_records)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat center = in.read();
    const Beat width = in.read();
    const Beat hiding = in.read();
    // Arithmetic goes in a pipelined loop, here of one iteration, so that its own loops unroll.
    Target target{};
    PQ_LOOP(aim_once)
    for (unsigned once = 0; once < 1; ++once) {
      PQ_PIPELINE_OF(1, kTargetDepth);
      target = target_for<FalconRule>(center, width, hiding, 0);
    }
    Octets octets(in);
    Proposal proposal{};
    PQ_LOOP(sampler_z_trials)
    for (bool accepted = false; !accepted && !octets.ran_out();) {
      const Beat word0 = octets.take(8);
      const Beat last_and_sign = octets.take(2);
      const Beat word1 = (last_and_sign & 0xff00) | (last_and_sign & 1) << 16;
      uint64_t threshold = 0;
      PQ_LOOP(propose_once)
      for (unsigned once = 0; once < 1; ++once) {
        PQ_PIPELINE_OF(1, FalconRule::kDepth + kVerdictDepth);
        proposal = FalconRule::propose({{word0, word1, 0}}, target);
        threshold = chance(exp_minus(proposal.exponent), proposal.scale);
      }
      accepted = octets_pass(octets, threshold);
    }
    out.write(octets.ran_out() ? Beat{layout::kGaveUp} : join_halves(layout::kOk, proposal.sample));
    out.write(octets.ran_out() ? 0 : octets.used());
    write_zeros(out, beats_of<layout::SamplerZOutput>() - 2);
  }
}

}  // namespace kernel
}  // namespace pqaccel
