#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "pqaccel/samples.hpp"

namespace pqaccel {

// Counts of 32-bit values, in memory that grows with their spread and not with their number.
class Histogram {
 public:
  // Twice what a sigma of 2^20 reaches. More is an InputError.
  static constexpr size_t kMaxSpread = size_t{1} << 25;

  void add(int32_t value, uint64_t count) {
    const uint32_t place = static_cast<uint32_t>(value) ^ kMiddle;
    std::unique_ptr<Page>& page = pages_[place / kPageValues];
    if (!page) page = new_page();
    (*page)[place % kPageValues] += count;
  }

  // Visits the values that occurred, lowest first.
  void for_each(const std::function<void(int32_t value, uint64_t count)>& visit) const;

 private:
  static constexpr uint32_t kMiddle = uint32_t{1} << 31;
  static constexpr size_t kPageValues = size_t{1} << 13;
  using Page = std::array<uint64_t, kPageValues>;

  std::unique_ptr<Page> new_page();

  std::vector<std::unique_ptr<Page>> pages_{(uint64_t{1} << 32) / kPageValues};
  size_t pages_in_use_ = 0;
};

// A sink that adds to `histogram`.
std::unique_ptr<SampleSink> counting_sink(Histogram& histogram);

}  // namespace pqaccel
