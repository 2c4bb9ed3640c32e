// What rtl/join.cpp sees of a stage. Each stage is a library that exports `make_stage`.
#pragma once

#include <cstdint>
#include <vector>

namespace pqaccel::rtl {

// 64 bits of a stream argument. A word that is read appears in the cycle after its address.
struct Port {
  unsigned argument, lane;
  bool writes;
  const uint16_t* address;  // the position modulo 2^15, and bit 15 if no word is meant
  const uint8_t* enable;
  uint64_t* data;
};

struct Scalar {
  unsigned argument;
  uint32_t* value;
};

struct Pins {
  uint8_t *clock, *reset, *start, *done;
  void (*evaluate)(void* model);
  void* model;
  std::vector<Port> ports;
  std::vector<Scalar> scalars;
};

}  // namespace pqaccel::rtl
