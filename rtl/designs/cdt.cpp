// An item is one magnitude, from a table of 1,023 entries as in key generation.
#include "kernels/sampler/cdt.hpp"

namespace pqaccel {
namespace kernel {

inline void sample_magnitudes(Stream<Beat>& entries, Stream<Beat>& uniforms,
                              Stream<uint16_t>& magnitudes, uint32_t count) {
  Cdt<10> cdt;
  cdt.load(entries);
  for (uint32_t item = 0; item < count; ++item) {
    PQ_PIPELINE;
    magnitudes.write(cdt.magnitude(uniforms.read()));
  }
}

// Leaks on purpose: the scan stops at the sample.
inline void scan_magnitudes(Stream<Beat>& entries, Stream<Beat>& uniforms,
                            Stream<uint16_t>& magnitudes, uint32_t count) {
  Ram<Beat, 1024, void> table;
  for (unsigned i = 0; i < 1024; ++i) table[i] = entries.read();
  for (uint32_t item = 0; item < count; ++item) {
    const Beat uniform = uniforms.read();
    uint16_t magnitude = 0;
    while (uniform > table[magnitude]) ++magnitude;
    magnitudes.write(magnitude);
  }
}

}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include <algorithm>

#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

// Secret 1 walks along the table, on and just above each entry.
void write_inputs(const Run& run) {
  const Beats entries = beats_in(bytes_of(tesla_set(run.set).keygen_shared().cdt));
  bench::Random random(run.secret);
  Beats uniforms(run.count);
  for (size_t i = 0; i < uniforms.size(); ++i) {
    uniforms[i] = run.secret == 1 ? entries[i / 2 % entries.size()] + i % 2 : random();
  }
  write_stream("entries", entries);
  write_stream("uniforms", uniforms);
}

bool outputs_match_model(const Run& /*run*/) {
  const Beats entries = read_stream("entries");
  Beats expected;
  for (const uint64_t uniform : read_stream("uniforms")) {
    expected.push_back(std::lower_bound(entries.begin(), entries.end(), uniform) - entries.begin());
  }
  return read_stream("magnitudes") == expected;
}

}  // namespace pqaccel::rtl
#endif
