#include "host/run/pipeline.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <thread>

#include "host/run/cpu_backend.hpp"

namespace pqaccel {
namespace {

struct Counter {
  int end, failing;
  int next = 0;
  std::vector<int> delivered{};
};

// Earlier chunks take longer, so that they finish out of order.
class CountingChunk final : public Chunk {
 public:
  explicit CountingChunk(Counter& counter) : counter_(counter) {}
  bool take() override {
    value_ = counter_.next++;
    return value_ < counter_.end;
  }
  void process(Executor& /*executor*/) override {
    if (value_ == counter_.failing) throw DeviceError("failed");
    std::this_thread::sleep_for(std::chrono::microseconds(200 * (3 - value_ % 4)));
  }
  void deliver() override { counter_.delivered.push_back(value_); }

 private:
  Counter& counter_;
  int value_ = 0;
};

void count_on_four_threads(Counter& counter) {
  run_in_order(*open_cpu_backend(4), 4, [&] { return std::make_unique<CountingChunk>(counter); });
}

std::vector<int> up_to(int end) {
  std::vector<int> values(end);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(Pipeline, DeliversInOrder) {
  for (const int end : {0, 1, 3, 50}) {
    Counter counter{end, -1};
    count_on_four_threads(counter);
    EXPECT_EQ(counter.delivered, up_to(end));
  }
}

TEST(Pipeline, DeliversAllBeforeAFailureAndNothingAfter) {
  for (const int failing : {0, 1, 22}) {
    Counter counter{50, failing};
    EXPECT_THROW(count_on_four_threads(counter), DeviceError);
    EXPECT_EQ(counter.delivered, up_to(failing));
  }
}

}  // namespace
}  // namespace pqaccel
