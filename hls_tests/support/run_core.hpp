// Runs a core alone, between streams of depth 2.
#pragma once

#include "hls_tests/support/launch.hpp"

namespace pqaccel::bench {

using Core = void (*)(kernel::Stream<kernel::Beat>&, kernel::Stream<kernel::Beat>&, uint32_t);

inline Aligned run_core(Core core, const Batch& batch) {
  kernel::Stream<kernel::Beat, 2> in("in");
  kernel::Stream<kernel::Beat, 2> out("out");
  const auto feed = [&](const Aligned& bytes) {
    for (size_t i = 0; i < bytes.size(); i += 8) {
      kernel::Beat beat = 0;
      std::memcpy(&beat, &bytes[i], 8);
      in.write(beat);
    }
  };
  Aligned written;
  PQ_STAGE(feed(batch.shared); feed(batch.in));
  PQ_STAGE(core(in, out, batch.count));
  PQ_STAGE(while (written.size() < batch.count * batch.out_record_bytes)
               append(written, out.read()));
  PQ_JOIN();
  return written;
}

inline testing::AssertionResult core_matches_model(Core core, const Batch& batch) {
  return agrees_with_model(run_core(core, batch), batch);
}

}  // namespace pqaccel::bench
