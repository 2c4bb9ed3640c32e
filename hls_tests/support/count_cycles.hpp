// The designs of one scheme's designs.toml, for count_cycles.cpp. The build writes their table.
#pragma once

#include "hls_tests/support/call_top.hpp"

namespace pqaccel::bench {

struct Design {
  const char* name;
  void (*top)(const kernel::Word*, const kernel::Word*, kernel::Word*, uint32_t, uint32_t, uint32_t,
              uint32_t, uint32_t);
  Batch (*batch)(uint32_t count, uint64_t secret);
  uint64_t (*items)(uint32_t count, Aligned& records);
};

std::vector<Design> designs();

}  // namespace pqaccel::bench
