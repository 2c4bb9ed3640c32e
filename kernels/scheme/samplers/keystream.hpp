// The generators' raw output, for known-answer tests (kernels/interface/sampler_layout.hpp).
#pragma once

#include "kernels/prng/keystreams.hpp"

namespace pqaccel {
namespace kernel {

inline void keystream_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const uint32_t length = low_half(in.read()) / 64 * 8;
  skip_beats(in, beats_of<layout::KeystreamShared>() - 1);
  PQ_LOOP(keystream_records)
  for (uint32_t item = 0; item < count; ++item) {
    GeneratorKey key;
    read_beats(in, key);
    Registers<Beat, 4> iv_and_generator;
    read_beats(in, iv_and_generator);
    keystreams<1>(low_half(iv_and_generator[2]), key, iv_and_generator[0], iv_and_generator[1],
                  length, out);
  }
}

}  // namespace kernel
}  // namespace pqaccel
