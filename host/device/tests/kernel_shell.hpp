// What the test kernels have in common: the calling convention and the receipt.
#pragma once

#include <unistd.h>

#include <cstring>

#include "kernels/interface/launch.hpp"

namespace pqaccel::testing {

struct Call {
  const uint8_t* shared;
  const uint8_t* in;
  uint8_t* out;
  size_t shared_bytes, in_bytes, out_bytes;
  uint32_t count, ticket;

  void write_receipt() const {
    const layout::Receipt receipt{ticket, count, 0, {}};
    std::memcpy(out + out_bytes, &receipt, sizeof receipt);
  }
};

[[noreturn]] inline void never_end() {
  for (;;) pause();
}

}  // namespace pqaccel::testing

// Defines the top NAME, whose body follows and takes `call`.
#define PQACCEL_TEST_KERNEL(NAME)                                                            \
  static void NAME##_body(const pqaccel::testing::Call& call);                               \
  extern "C" void NAME(const uint8_t* shared, const uint8_t* in, uint8_t* out,               \
                       uint32_t shared_words, uint32_t in_words, uint32_t out_words,         \
                       uint32_t count, uint32_t ticket) {                                    \
    constexpr size_t kWord = pqaccel::layout::kWordBytes;                                    \
    NAME##_body({shared, in, out, shared_words * kWord, in_words * kWord, out_words * kWord, \
                 count, ticket});                                                            \
  }                                                                                          \
  static void NAME##_body([[maybe_unused]] const pqaccel::testing::Call& call)
