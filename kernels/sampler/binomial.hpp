// The centred binomial distribution (layout::BinomialParameters), at a sample a cycle.
#pragma once

#include "kernels/hls/uint.hpp"
#include "kernels/sampler/trials.hpp"

namespace pqaccel {
namespace kernel {

// The ones in the low `eta` bits, less those in the next `eta`; eta is at most 32.
PQ_INLINE int32_t binomial_sample(Beat field, unsigned eta) {
  const auto mask = static_cast<uint32_t>((Beat{1} << eta) - 1);
  return static_cast<int32_t>(count_ones(field & mask) - count_ones(field >> eta & mask));
}

inline void draw_binomials(Stream<Beat>& data, Stream<Words<1>>& rows, Stream<Beat>& outcomes,
                           uint32_t count) {
  const Beat eta_and_center = data.read();
  skip_beats(data, beats_of<layout::BinomialParameters>() - 1);
  const unsigned eta = smaller(low_half(eta_and_center), layout::kMaxEta);
  const unsigned field_bits = layout::binomial_field_bits(eta);
  Beat word = 0;
  unsigned used = 0;
  PQ_LOOP(draw_binomials)
  for (uint32_t item = 0, t = 0; item != count;) {
    PQ_PIPELINE_OF(1, 8);
    const Beat fresh = read_if(used == 0, rows)[0];
    word = used == 0 ? fresh : word;
    const uint32_t sample = high_half(eta_and_center) + binomial_sample(word >> used, eta);
    outcomes.write(outcome(static_cast<int32_t>(sample), true));
    used = (used + field_bits) % 64;
    next_trial(item, t);
  }
}

struct BinomialSampler {
  static constexpr unsigned kWords = 1;

  static void run(Stream<Beat>& data, Stream<Words<kWords>>& rows, Stream<Beat>& out,
                  uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> outcomes("outcomes");
    PQ_STAGE(draw_binomials(data, rows, outcomes, count));
    PQ_STAGE(pack_outcomes(outcomes, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
