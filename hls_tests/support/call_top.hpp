// Calls a top as the driver would.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "host/model/testing/batches.hpp"
#include "kernels/io/memory.hpp"

// Declares the top NAME. PQ_TOP(NAME) calls it by name, which co-simulation needs.
#define PQ_DECLARE_TOP(NAME)                                                       \
  extern "C" void NAME(const pqaccel::kernel::Word*, const pqaccel::kernel::Word*, \
                       pqaccel::kernel::Word*, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t)
#define PQ_TOP(NAME) [](auto... arguments) { NAME(arguments...); }

namespace pqaccel::bench {

// Co-simulation copies this many words of each buffer: the depth in kernels/io/top.hpp. A bench
// keeps its batches within it.
constexpr size_t kCosimWords = 1024;

inline std::vector<kernel::Word> to_words(const Aligned& bytes) {
  std::vector<kernel::Word> words(std::max(bytes.size() / layout::kWordBytes, kCosimWords));
  for (size_t i = 0; i < bytes.size() / 8; ++i) {
    uint64_t beat = 0;
    std::memcpy(&beat, &bytes[8 * i], 8);
    kernel::set_beat(words[i / 8], i % 8, beat);
  }
  return words;
}

struct Launched {
  Aligned records;
  uint64_t cycles;  // 0 where the types are AMD's, whose simulation keeps no time
};

// Throws if the receipt is wrong, or anything follows it.
template <typename Top>
Launched call_top(Top top, const Batch& batch) {
  constexpr uint32_t kTicket = 0xc0ffee42;
  constexpr uint8_t kUnwritten = 0xa5;
  const auto words_in = [](size_t bytes) { return static_cast<uint32_t>(bytes / 64); };
  const size_t out_bytes = batch.count * batch.out_record_bytes;
  const std::vector<kernel::Word> shared = to_words(batch.shared);
  const std::vector<kernel::Word> in = to_words(batch.in);
  std::vector<kernel::Word> out = to_words(Aligned(out_bytes + 128, kUnwritten));
  top(shared.data(), in.data(), out.data(), words_in(batch.shared.size()),
      words_in(batch.in.size()), words_in(out_bytes), batch.count, kTicket);

  Aligned bytes;
  for (size_t i = 0; i < out_bytes / 8 + 16; ++i) append(bytes, kernel::beat_of(out[i / 8], i % 8));
  layout::Receipt receipt{kTicket, batch.count, 0, {}};
  std::memcpy(&receipt.cycles, &bytes[out_bytes + offsetof(layout::Receipt, cycles)], 8);
  Aligned ending;
  append(ending, receipt);
  ending.resize(128, kUnwritten);
  if (!std::equal(ending.begin(), ending.end(), &bytes[out_bytes])) {
    throw std::runtime_error("a wrong receipt");
  }
  bytes.resize(out_bytes);
  return {std::move(bytes), receipt.cycles};
}

}  // namespace pqaccel::bench
