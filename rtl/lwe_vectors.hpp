// The vectors of a standard LWE design, which reads `records` and writes `results`. Its one source
// file includes this and defines lwe_blocks.
#pragma once

#include "host/model/testing/lwe_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

bench::Batch lwe_blocks(const LweSet& set, const bench::LweKeys& keys, const Run& run);

inline bench::Batch lwe_blocks(const Run& run) {
  const LweSet& set = lwe_set("lwe-256");
  return lwe_blocks(set, bench::lwe_keys(set, 1 + run.secret), run);
}

// NOLINTBEGIN(misc-definitions-in-headers)
void write_inputs(const Run& run) { write_stream("records", core_input(lwe_blocks(run))); }

bool outputs_match_model(const Run& run) {
  return read_stream("results") == beats_in(lwe_blocks(run).expected());
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace pqaccel::rtl
