// The benches, which compare what a top writes with the model.
#pragma once

#include <gtest/gtest.h>

#include "hls_tests/support/call_top.hpp"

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

// Returns the output records.
template <typename Top>
Aligned launch(Top top, const Batch& batch) {
  return call_top(top, batch).records;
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
