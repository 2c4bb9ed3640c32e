#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pqaccel {

struct Number {
  double real = 0;                 // the nearest double; finite
  std::optional<int64_t> integer;  // if the number is exactly a 64-bit integer, however written
};

// Decimal, as "-12", "+5." or "5.000e+00", with U+2212 for a minus too; or "0x1f".
std::optional<Number> parse_number(std::string_view text);

// Empty unless `real` is finite. It is an integer only below 2^53, where none was rounded.
std::optional<Number> number_from(double real);

}  // namespace pqaccel
