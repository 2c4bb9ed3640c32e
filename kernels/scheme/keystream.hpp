// The generators' raw output, for known-answer tests (kernels/interface/sampler_layout.hpp).
#pragma once

#include "kernels/prng/keystreams.hpp"

namespace pqaccel {
namespace kernel {

struct BeatSink {
  Stream<Beat>& out;

  PQ_INLINE void write(Words<1> words) { out.write(words[0]); }
};

inline void keystream_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const uint32_t length = low_half(in.read()) / 64 * 8;
  skip_beats(in, beats_of<layout::KeystreamShared>() - 1);
keystream_records:
  for (uint32_t item = 0; item < count; ++item) {
    GeneratorKey key;
    read_beats(in, key);
    Registers<Beat, 4> rest;
    read_beats(in, rest);
    BeatSink sink{out};
    keystreams<1>(low_half(rest[2]), key, rest[0], rest[1], length, sink);
  }
}

}  // namespace kernel
}  // namespace pqaccel
