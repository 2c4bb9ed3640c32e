#include "host/sampler/histogram.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {

void Histogram::add(int32_t value, uint64_t count) {
  pages_[value >> kPageBits][value & (kPageValues - 1)] += count;
  if (pages_.size() > kMaxSpread / kPageValues) {
    throw InputError(join("the samples are spread over more than ", grouped(kMaxSpread),
                          " values, too many for a histogram; use --format npy"));
  }
}

void Histogram::for_each(const std::function<void(int32_t, uint64_t)>& visit) const {
  std::vector<int32_t> order;
  order.reserve(pages_.size());
  for (const auto& page : pages_) order.push_back(page.first);
  std::sort(order.begin(), order.end());
  for (const int32_t page : order) {
    const auto& counts = pages_.at(page);
    for (int32_t i = 0; i < kPageValues; ++i) {
      if (counts[i] != 0) visit(page * kPageValues + i, counts[i]);
    }
  }
}

}  // namespace pqaccel
