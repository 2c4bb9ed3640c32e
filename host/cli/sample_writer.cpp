#include "host/cli/sample_writer.hpp"

#include <charconv>
#include <utility>

#include "host/base/text.hpp"

namespace pqaccel {
namespace {

// Version 1.0, padded so that the data starts at a multiple of 64 bytes.
std::string npy_header_for(uint64_t rows, size_t columns) {
  std::string fields = join("{'descr': '<i4', 'fortran_order': False, 'shape': (", rows, ",",
                            columns == 1 ? "" : join(" ", columns), "), }");
  constexpr size_t kPrefixBytes = 10, kHeaderBytes = 128;
  fields.resize(kHeaderBytes - kPrefixBytes - 1, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", kPrefixBytes) + fields + "\n";
}

// Most samples are small, and to_chars would mispredict their signs and lengths.
class SmallNumbers {
 public:
  SmallNumbers() {
    for (int32_t value = -kReach; value < kReach; ++value) {
      Text& text = texts_[value + kReach];
      text.length = std::to_chars(text.digits, std::end(text.digits), value).ptr - text.digits;
    }
  }

  // Needs room for kMostBytes.
  char* write(char* to, int32_t value) const {
    if (value < -kReach || value >= kReach) return std::to_chars(to, to + kMostBytes, value).ptr;
    std::memcpy(to, &texts_[value + kReach], sizeof(Text));
    return to + texts_[value + kReach].length;
  }

  static constexpr size_t kMostBytes = 11;

 private:
  static constexpr int32_t kReach = 2048;
  struct Text {
    char digits[7];
    uint8_t length;
  };

  Text texts_[2 * kReach] = {};
};

}  // namespace

class SampleWriter::Sink : public SampleSink {
 public:
  explicit Sink(SampleWriter& writer) : writer_(writer) {}

  void prepare(const int32_t* numbers, size_t count) final {
    numbers_ = numbers;
    count_ = count;
    convert();
  }
  void deliver() final {
    write();
    writer_.on_rows_(count_ / writer_.columns_);
  }

 protected:
  virtual void convert() {}
  virtual void write() = 0;

  SampleWriter& writer_;
  const int32_t* numbers_ = nullptr;
  size_t count_ = 0;
};

class SampleWriter::TextSink final : public Sink {
  using Sink::Sink;

  void convert() override {
    static const SmallNumbers small_numbers;
    text_.resize(std::max(text_.size(), count_ * (SmallNumbers::kMostBytes + 2)));
    char* const start = reinterpret_cast<char*>(text_.data());
    char* end = start;
    const size_t columns = writer_.columns_;
    const bool bracketed = writer_.json_ && columns > 1;
    for (size_t first = 0; first < count_; first += columns) {
      if (bracketed) *end++ = '[';
      for (size_t i = first; i < first + columns; ++i) {
        end = small_numbers.write(end, numbers_[i]);
        *end++ = bracketed ? ',' : ' ';
      }
      if (bracketed) end++ [-1] = ']';
      end[-1] = '\n';
    }
    length_ = end - start;
  }
  void write() override { writer_.output_.write_lines({text_.data(), length_}); }

  SecretBytes text_;
  size_t length_ = 0;
};

class SampleWriter::NpySink final : public Sink {
  using Sink::Sink;

  void write() override {
    writer_.output_.write(std::exchange(writer_.npy_header_, {}));
    writer_.output_.write({numbers_, count_ * sizeof(int32_t)});
  }
};

class SampleWriter::HistogramSink final : public Sink {
  using Sink::Sink;

  void convert() override { counter_->prepare(numbers_, count_); }
  void write() override { counter_->deliver(); }

  std::unique_ptr<SampleSink> counter_ = counting_sink(*writer_.histogram_);
};

const std::vector<std::string_view>& sample_format_names() {
  static const std::vector<std::string_view> names = {"text", "npy", "histogram"};
  return names;
}

SampleWriter::SampleWriter(Output& output, SampleFormat format, bool json, uint64_t rows,
                           size_t columns, std::function<void(uint64_t)> on_rows)
    : output_(output),
      format_(format),
      json_(json),
      columns_(columns),
      on_rows_(std::move(on_rows)),
      npy_header_(format == SampleFormat::kNpy ? npy_header_for(rows, columns) : ""),
      histogram_(format == SampleFormat::kHistogram ? std::make_unique<Histogram>() : nullptr) {}

std::unique_ptr<SampleSink> SampleWriter::make_sink() {
  if (format_ == SampleFormat::kNpy) return std::make_unique<NpySink>(*this);
  if (format_ == SampleFormat::kHistogram) return std::make_unique<HistogramSink>(*this);
  return std::make_unique<TextSink>(*this);
}

void SampleWriter::finish() {
  output_.write(npy_header_);
  if (!histogram_) return;
  constexpr size_t kPieceBytes = size_t{64} << 10;
  std::string lines;
  histogram_->for_each([&](int32_t value, uint64_t count) {
    lines += json_ ? join("{\"value\": ", value, ", \"count\": ", count, "}\n")
                   : join(value, ",", count, "\n");
    if (lines.size() >= kPieceBytes) output_.write_lines(std::exchange(lines, {}));
  });
  output_.write_lines(lines);
}

}  // namespace pqaccel
