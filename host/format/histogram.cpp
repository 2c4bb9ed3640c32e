#include "host/format/histogram.hpp"

#include "host/base/text.hpp"
#include "pqaccel/bytes.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

// Counts on its own thread the values near its first, and leaves any others to the shared
// histogram.
class CountingSink final : public SampleSink {
 public:
  explicit CountingSink(Histogram& histogram) : histogram_(histogram) {}

  void prepare(const int32_t* numbers, size_t total) override {
    counts_.assign(kCopies * kWindow, 0);
    outside_.clear();
    if (total == 0) return;
    const uint32_t lowest = lowest_ = static_cast<uint32_t>(numbers[0]) - kWindow / 2;
    uint32_t* const counts = counts_.data();
    const auto count = [&](int32_t value, size_t copy) {
      const uint32_t offset = static_cast<uint32_t>(value) - lowest;
      if (offset < kWindow) {
        ++counts[offset * kCopies + copy];
      } else {
        outside_.push_back(int32_t{value});
      }
    };
    const int32_t* next = numbers;
    for (size_t left = total / kCopies; left != 0; --left, next += kCopies) {
#pragma GCC unroll 4
      for (size_t copy = 0; copy < kCopies; ++copy) count(next[copy], copy);
    }
    for (size_t copy = 0; copy < total % kCopies; ++copy) count(next[copy], copy);
  }

  void deliver() override {
    for (uint32_t offset = 0; offset < kWindow; ++offset) {
      const uint32_t* copies = &counts_[offset * kCopies];
      const uint32_t total = copies[0] + copies[1] + copies[2] + copies[3];
      if (total != 0) histogram_.add(static_cast<int32_t>(lowest_ + offset), total);
    }
    for (const int32_t value : outside_) histogram_.add(value, 1);
  }

 private:
  static constexpr uint32_t kWindow = 1 << 12;
  static constexpr size_t kCopies = 4;  // so that equal neighbours do not wait for each other

  Histogram& histogram_;
  uint32_t lowest_ = 0;
  std::vector<uint32_t> counts_;
  std::vector<int32_t, WipingAllocator<int32_t>> outside_;
};

}  // namespace

std::unique_ptr<Histogram::Page> Histogram::new_page() {
  if (++pages_in_use_ > kMaxSpread / kPageValues) {
    throw InputError(join("the samples are spread over more than ", grouped(kMaxSpread),
                          " values, too many for a histogram; use --format npy"));
  }
  return std::make_unique<Page>();
}

void Histogram::for_each(const std::function<void(int32_t, uint64_t)>& visit) const {
  for (size_t page = 0; page < pages_.size(); ++page) {
    for (size_t i = 0; pages_[page] && i < kPageValues; ++i) {
      const uint64_t count = (*pages_[page])[i];
      if (count != 0) visit(static_cast<int32_t>((page * kPageValues + i) ^ kMiddle), count);
    }
  }
}

std::unique_ptr<SampleSink> counting_sink(Histogram& histogram) {
  return std::make_unique<CountingSink>(histogram);
}

}  // namespace pqaccel
