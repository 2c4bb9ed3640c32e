// The generators' raw output, for known-answer tests (kernels/interface/sampler_layout.hpp).
#pragma once

#include "kernels/prng/keystreams.hpp"

namespace pqaccel {
namespace kernel {

inline void order_keystreams(Stream<Beat>& in, Stream<Beat>& jobs, uint32_t count) {
  const uint32_t length = low_half(in.read()) / 64 * 8;
  skip_beats(in, beats_of<layout::KeystreamShared>() - 1);
  PQ_LOOP(keystream_records)
  for (uint32_t item = 0; item != count; ++item) {
    Registers<Beat, kSeedBeats> seed;
    read_beats(in, seed);
    jobs.write(keystream_job(low_half(in.read()), length));
    skip_beats(in, beats_of<layout::KeystreamInput>() - kSeedBeats - 1);
    write_beats(jobs, seed);
  }
  jobs.write(kEndOfKeystreams);
}

inline void keystream_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 16> jobs("jobs");
  PQ_STAGE(order_keystreams(in, jobs, count));
  PQ_STAGE(keystreams(jobs, out));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
