// What a file in rtl/designs/ provides: its design's input, and the model's verdict on the output.
#pragma once

#include "host/model/testing/batches.hpp"
#include "rtl/stream_files.hpp"

namespace pqaccel::rtl {

struct Run {
  uint32_t count;
  uint32_t secret;  // selects the secret inputs, which must not change the timing
  std::string set;
};

void write_inputs(const Run& run);
bool outputs_match_model(const Run& run);

inline Beats beats_in(ByteView bytes) {
  Beats beats(bytes.size() / 8);
  std::memcpy(beats.data(), bytes.data(), bytes.size());
  return beats;
}

inline void extend(Beats& beats, ByteView bytes) {
  for (const uint64_t beat : beats_in(bytes)) beats.push_back(beat);
}

// What a core reads: the shared block, and then the records.
inline Beats core_input(const bench::Batch& batch) {
  Beats beats = beats_in(batch.shared);
  extend(beats, batch.in);
  return beats;
}

}  // namespace pqaccel::rtl
