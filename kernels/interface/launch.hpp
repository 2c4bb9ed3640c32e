// The calling convention that every kernel top shares, so that one driver serves them all.
//
//   extern "C" void NAME_v1(const Word* shared, const Word* in, Word* out,
//                           uint32_t shared_words, uint32_t in_words, uint32_t out_words,
//                           uint32_t count, uint32_t ticket);
//
// `shared` holds what is the same for a whole batch (a key, a table). `in` and `out` hold `count`
// records of one size each; `in_words` and `out_words` are their totals. The kernel writes every
// byte of every output record, padding as zero, and then one Receipt at out[out_words]. It keeps
// no state from one launch to the next. All integers are little-endian.
#pragma once

#include <cstdint>

namespace pqaccel {
namespace layout {

// Ends every kernel's name, as "_v1". Raise it with any change to a released layout.
constexpr unsigned kInterfaceVersion = 1;

constexpr unsigned kWordBytes = 64;

// Rounded up to whole words.
constexpr unsigned padded_bytes(unsigned bytes) {
  return (bytes + kWordBytes - 1) / kWordBytes * kWordBytes;
}

// Proves that this launch ran to its end: OpenCL reports a failed kernel as complete.
struct Receipt {
  uint32_t ticket;
  uint32_t count;
  uint64_t cycles;  // what the launch took in timed C simulation; zero from hardware
  uint8_t padding[48];
};

enum Status : uint32_t {
  kOk = 1,
  kInvalid = 2,  // a negative verdict on the item
  kGaveUp = 3,   // a rejection loop reached its bound
};

struct StatusWord {
  uint32_t status;
  uint8_t padding[60];
};

template <typename Record>
constexpr unsigned words_of() {
  static_assert(sizeof(Record) % kWordBytes == 0, "a record is a whole number of 64-byte words");
  return sizeof(Record) / kWordBytes;
}

}  // namespace layout
}  // namespace pqaccel
