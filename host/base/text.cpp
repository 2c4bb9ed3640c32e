#include "host/base/text.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>

#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kExcerptBytes = 40;

// The length of the printable UTF-8 character that starts `text`, or 0.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7f >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  constexpr uint32_t kLeast[] = {0, 0, 0xa0, 0x800, 0x10000};
  const bool surrogate = code >> 11 == 0xd800 >> 11;
  return code >= kLeast[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string folded(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  std::replace(text.begin(), text.end(), '_', '-');
  return text;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (size_t before = SIZE_MAX; text.size() != before;) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\xc2\xa0"}) {
      if (starts_with(text, space)) text.remove_prefix(space.size());
      if (ends_with(text, space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = printable_length(text);
    char escape[5];
    if (length == 0) std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<uint8_t>(text[0]));
    shown += length == 0 ? escape : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  return join("\"", printable(text.substr(0, kExcerptBytes)),
              text.size() > kExcerptBytes ? "...\"" : "\"");
}

std::string size_text(size_t bytes) {
  if (bytes % (1 << 20) == 0 && bytes != 0) return join(bytes >> 20, " MiB");
  if (bytes % (1 << 10) == 0 && bytes != 0) return join(bytes >> 10, " KiB");
  return join(grouped(bytes), " bytes");
}

std::string grouped(uint64_t value) {
  std::string digits = std::to_string(value);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string fixed(double value, int decimals) {
  char text[64];
  std::snprintf(text, sizeof text, "%.*f", decimals, value);
  return text;
}

std::string list_of(const std::vector<std::string_view>& words, std::string_view last) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i + 1 == words.size() ? join(" ", last, " ") : ", ";
    text += words[i];
  }
  return text;
}

size_t choose(std::string_view what, std::string_view name,
              const std::vector<std::string_view>& names) {
  const std::string wanted = folded(name.substr(0, 2 * kExcerptBytes));
  std::string suggestion;
  size_t nearest = 3;
  for (size_t i = 0; i < names.size(); ++i) {
    const size_t distance = edit_distance(wanted, folded(names[i]));
    if (distance == 0) return i;
    if (distance < nearest) {
      nearest = distance;
      suggestion = join(" (did you mean ", names[i], "?)");
    }
  }
  throw InputError(
      join("unknown ", what, " ", excerpt(name), suggestion, "; choose ", list_of(names)));
}

}  // namespace pqaccel
