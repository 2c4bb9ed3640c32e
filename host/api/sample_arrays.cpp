#include "host/api/sample_arrays.hpp"

#include <utility>

namespace pqaccel {
namespace {

class ArrayRows final : public RowSource {
 public:
  explicit ArrayRows(const RowArrays& arrays) : arrays_(arrays) {}

  size_t next(SampleRow* rows, size_t room) override {
    first_ = std::exchange(read_, read_ + room);
    const auto copy = [&](const auto* array, auto field) {
      for (size_t i = 0; array != nullptr && i < room; ++i) rows[i].*field = array[first_ + i];
    };
    copy(arrays_.centers, &SampleRow::center);
    copy(arrays_.sigmas, &SampleRow::sigma);
    copy(arrays_.syndromes, &SampleRow::syndrome);
    return room;
  }

 private:
  const RowArrays& arrays_;
  size_t first_ = 0, read_ = 0;
};

class ArraySink final : public SampleSink {
 public:
  explicit ArraySink(int32_t*& next) : next_(next) {}

  void prepare(const int32_t* numbers, size_t count) override {
    numbers_ = numbers;
    count_ = count;
  }
  void deliver() override { next_ = std::copy_n(numbers_, count_, next_); }

 private:
  int32_t*& next_;
  const int32_t* numbers_ = nullptr;
  size_t count_ = 0;
};

}  // namespace

void draw_into(Backend& backend, const SampleStream& stream, const RowArrays& arrays, size_t rows,
               int32_t* samples) {
  ArrayRows source(arrays);
  const bool has_rows =
      arrays.centers != nullptr || arrays.sigmas != nullptr || arrays.syndromes != nullptr;
  stream.draw(backend, rows, has_rows ? &source : nullptr,
              [&] { return std::make_unique<ArraySink>(samples); });
}

}  // namespace pqaccel
