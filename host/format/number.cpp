#include "host/format/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "host/base/text.hpp"

namespace pqaccel {
namespace {

constexpr std::string_view kMinusSign = "\xe2\x88\x92";
constexpr size_t kMaxCharacters = 400;

template <typename Value, typename... Format>
bool parse_all(std::string_view text, Value& value, Format... format) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value, format...);
  return result.ec == std::errc() && result.ptr == end;
}

// Moves the point by the exponent in the text itself, since a double would round past 2^53.
bool parse_exact_magnitude(std::string_view text, uint64_t& magnitude) {
  const size_t e = text.find_first_of("eE");
  int exponent = 0;
  if (e != std::string_view::npos &&
      !parse_all(text.substr(e + (text[e + 1] == '+' ? 2 : 1)), exponent)) {
    return false;
  }
  std::string digits(text.substr(0, e));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const size_t whole = std::clamp<int64_t>(static_cast<int64_t>(point) + exponent, 0, 1000);
  if (digits.find_first_not_of('0', whole) != std::string::npos) return false;
  digits.resize(whole, '0');
  return parse_all("0" + digits, magnitude);
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  if (text.size() > kMaxCharacters) return std::nullopt;
  if (const size_t at = text.find(kMinusSign); at != std::string_view::npos) {
    return parse_number(std::string(text).replace(at, kMinusSign.size(), "-"));
  }
  const bool negative = starts_with(text, "-");
  if (negative || starts_with(text, "+")) text.remove_prefix(1);
  if (text.empty() || !(text[0] == '.' || (text[0] >= '0' && text[0] <= '9'))) return std::nullopt;

  Number number;
  uint64_t magnitude = 0;
  bool whole =
      parse_all(text, magnitude) || ((starts_with(text, "0x") || starts_with(text, "0X")) &&
                                     parse_all(text.substr(2), magnitude, 16));
  if (whole) {
    number.real = static_cast<double>(magnitude);
  } else {
    if (!parse_all(text, number.real)) return std::nullopt;
    whole = parse_exact_magnitude(text, magnitude);
  }
  if (negative) number.real = -number.real;
  if (whole && magnitude <= uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    number.integer = static_cast<int64_t>(negative ? -magnitude : magnitude);
  }
  return number;
}

std::optional<Number> number_from(double real) {
  if (!std::isfinite(real)) return std::nullopt;
  Number number{real, {}};
  if (std::trunc(real) == real && std::abs(real) < 0x1p53) {
    number.integer = static_cast<int64_t>(real);
  }
  return number;
}

}  // namespace pqaccel
