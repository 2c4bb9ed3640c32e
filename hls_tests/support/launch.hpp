// Calls a top as the driver would, and compares what it writes with the model.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "host/model/testing/batches.hpp"
#include "kernels/io/memory.hpp"

// Declares the top NAME. PQ_TOP(NAME) calls it by name, which co-simulation needs.
#define PQ_DECLARE_TOP(NAME)                                                       \
  extern "C" void NAME(const pqaccel::kernel::Word*, const pqaccel::kernel::Word*, \
                       pqaccel::kernel::Word*, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t)
#define PQ_TOP(NAME) [](auto... arguments) { NAME(arguments...); }

// A test in the suite named for the top PQ_KERNEL.
#define PQ_BENCH(NAME) PQ_BENCH_OF(PQ_KERNEL, NAME)
#define PQ_BENCH_OF(SUITE, NAME) TEST(SUITE, NAME)

// A whole bench: launches PQ_KERNEL on each batch of a list in turn, and compares with the model.
#define PQ_BENCH_ON(...)                                  \
  PQ_DECLARE_TOP(PQ_KERNEL);                              \
  namespace pqaccel::bench {                              \
  PQ_BENCH(MatchesTheModelLaunchAfterLaunch) {            \
    expect_each_to_match(PQ_TOP(PQ_KERNEL), __VA_ARGS__); \
  }                                                       \
  }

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

// Returns the output records, having checked the receipt and that nothing follows it.
template <typename Top>
Aligned launch(Top top, const Batch& batch) {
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
  Aligned ending;
  append(ending, layout::Receipt{kTicket, batch.count, {}});
  ending.resize(128, kUnwritten);
  EXPECT_TRUE(std::equal(ending.begin(), ending.end(), &bytes[out_bytes])) << "a wrong receipt";
  bytes.resize(out_bytes);
  return bytes;
}

inline testing::AssertionResult agrees_with_model(const Aligned& actual, const Batch& batch) {
  const Aligned expected = batch.expected();
  if (actual == expected) return testing::AssertionSuccess();
  const size_t at =
      std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first -
      actual.begin();
  return testing::AssertionFailure()
         << "item " << at / batch.out_record_bytes << " of " << batch.count
         << " differs from the model at byte " << at % batch.out_record_bytes;
}

template <typename Top>
testing::AssertionResult matches_model(Top top, const Batch& batch) {
  return agrees_with_model(launch(top, batch), batch);
}

template <typename Top>
void expect_each_to_match(Top top, const std::vector<Batch>& batches) {
  for (size_t i = 0; i < batches.size(); ++i) {
    EXPECT_TRUE(matches_model(top, batches[i])) << "in batch " << i;
  }
}

}  // namespace pqaccel::bench
