// Numbers in numpy's .npy format: integers of any width, or floats, in either byte order.
#include <algorithm>
#include <cstring>

#include "host/base/text.hpp"
#include "host/format/number_reader.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kMaxHeaderBytes = 64 << 10;
constexpr size_t kBufferBytes = 64 << 10;
constexpr size_t kMaxFortranBytes = 32 << 20;

// What follows 'key': in the header, a Python dictionary, up to any of `ends`.
std::string_view entry(std::string_view header, std::string_view key, std::string_view ends) {
  const size_t at = header.find(join("'", key, "':"));
  if (at == std::string_view::npos) return {};
  const std::string_view value = header.substr(at + key.size() + 3);
  return trimmed(value.substr(0, value.find_first_of(ends)));
}

class NpyNumbers final : public NumberReader {
 public:
  explicit NpyNumbers(Input& input) : input_(input) {
    const std::string header = read_header();
    read_type(entry(header, "descr", ",}"));
    read_shape(entry(header, "shape", ")"));
    if (entry(header, "fortran_order", ",}") == "True" && columns_ != 1 && columns_ != count_) {
      read_transposed();
    }
  }

  bool next(Number& number) override {
    if (index_ == count_) {
      if (uint8_t more = 0; input_.read(&more, 1) == 0) return false;
      refuse("more follows its array; save all the numbers as one array");
    }
    if (used_ == buffer_.size()) {
      buffer_.resize(std::min<uint64_t>(kBufferBytes / width_, count_ - index_) * width_);
      read_exactly(buffer_.data(), buffer_.size());
      used_ = 0;
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < width_; ++i) {
      bits = bits << 8 | buffer_[used_ + (big_endian_ ? i : width_ - 1 - i)];
    }
    used_ += width_;
    ++index_;
    number = kind_ == 'f' ? from_float(bits) : from_integer(bits);
    return true;
  }

  size_t column() const override { return (index_ - 1) % columns_; }
  char grouping_separator() const override { return 0; }
  std::string place() const override { return join(input_.name(), ", element ", index_ - 1); }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(join(input_.name(), " cannot be read as .npy: ", cause));
  }

  void read_exactly(void* data, size_t bytes) {
    if (input_.read(static_cast<uint8_t*>(data), bytes) != bytes) refuse("it is cut short");
  }

  std::string read_header() {
    uint8_t version[2];
    read_exactly(version, sizeof version);
    if (version[0] < 1 || version[0] > 3) refuse(join("its version is ", version[0]));
    uint32_t length = 0;
    read_exactly(&length, version[0] == 1 ? 2 : 4);
    if (length > kMaxHeaderBytes) refuse("its header is over " + size_text(kMaxHeaderBytes));
    std::string header(length, ' ');
    read_exactly(header.data(), length);
    return header;
  }

  // '<i8', with the quotes.
  void read_type(std::string_view type) {
    const bool plain = type.size() == 5 && std::string_view("<>|=").find(type[1]) < 4;
    const std::string_view known = "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 ";
    if (!plain || known.find(join(type.substr(2, 2), " ")) == std::string_view::npos) {
      refuse(join("its type is ", excerpt(type), ", not an integer, float32 or float64"));
    }
    big_endian_ = type[1] == '>';
    kind_ = type[2];
    width_ = type[3] - '0';
  }

  // "(3, 2", without the closing bracket.
  void read_shape(std::string_view shape) {
    if (!starts_with(shape, "(")) refuse("its header has no shape");
    shape.remove_prefix(1);
    for (size_t dimension = 0; !trimmed(shape).empty(); ++dimension) {
      const size_t end = std::min(shape.find(','), shape.size());
      const std::optional<Number> size = parse_number(trimmed(shape.substr(0, end)));
      if (dimension == 2) refuse("it has more than two dimensions");
      if (!size || size->integer.value_or(-1) < 0 ||
          __builtin_mul_overflow(count_, *size->integer, &count_)) {
        refuse("its shape is damaged");
      }
      if (dimension == 1) columns_ = *size->integer;
      shape.remove_prefix(std::min(end + 1, shape.size()));
    }
  }

  // numpy.array([values, counts]).T is saved column by column, so it cannot be streamed.
  void read_transposed() {
    if (count_ > kMaxFortranBytes / width_) {
      refuse(join("it is in Fortran order and over ", size_text(kMaxFortranBytes),
                  "; save numpy.ascontiguousarray of it"));
    }
    SecretBytes stored(count_ * width_);
    read_exactly(stored.data(), stored.size());
    buffer_.resize(stored.size());
    for (uint64_t i = 0; i < count_; ++i) {
      const uint64_t from = i % columns_ * (count_ / columns_) + i / columns_;
      std::memcpy(&buffer_[i * width_], &stored[from * width_], width_);
    }
  }

  Number from_integer(uint64_t bits) const {
    if (kind_ == 'u' && bits > INT64_MAX) return {static_cast<double>(bits), {}};
    const size_t spare = kind_ == 'i' ? 64 - 8 * width_ : 0;
    const int64_t value = static_cast<int64_t>(bits << spare) >> spare;
    return {static_cast<double>(value), value};
  }

  Number from_float(uint64_t bits) const {
    float narrow = 0;
    double wide = 0;
    std::memcpy(&narrow, &bits, sizeof narrow);
    std::memcpy(&wide, &bits, sizeof wide);
    const std::optional<Number> number = number_from(width_ == 4 ? narrow : wide);
    if (!number) throw InputError(place() + ": NaN or infinity is not a number");
    return *number;
  }

  Input& input_;
  char kind_ = 0;
  size_t width_ = 1;
  bool big_endian_ = false;
  uint64_t count_ = 1, columns_ = 1, index_ = 0;
  SecretBytes buffer_;
  size_t used_ = 0;
};

}  // namespace

std::unique_ptr<NumberReader> read_npy_numbers(Input& input) {
  return std::make_unique<NpyNumbers>(input);
}

}  // namespace pqaccel
