#include "host/sampler/histogram.hpp"

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {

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

}  // namespace pqaccel
