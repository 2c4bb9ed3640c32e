#include "host/base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kExcerptBytes = 40;

// Writes \xNN for each byte that is not UTF-8, or is of a control character or of category `also`.
std::string escaped(std::string_view text, utf8proc_category_t also) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    const ptrdiff_t length = utf8proc_iterate(bytes, static_cast<ptrdiff_t>(text.size()), &code);
    const utf8proc_category_t category =
        length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CC;
    const bool plain = category != UTF8PROC_CATEGORY_CC && category != also;
    shown += plain ? text.substr(0, length) : fmt::format("\\x{:02x}", bytes[0]);
    text.remove_prefix(plain ? length : 1);
  }
  return shown;
}

// Two neighbours that are swapped count as one slip.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> slips(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(slips[0].begin(), slips[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    slips[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      slips[i][j] = std::min({slips[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                              slips[i - 1][j] + 1, slips[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
      }
    }
  }
  return slips.back().back();
}

std::string folded(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  std::replace(text.begin(), text.end(), '_', '-');
  return text;
}

std::string letters_of(std::string_view name) {
  std::string text = folded(name.substr(0, 2 * kExcerptBytes));
  text.erase(std::remove(text.begin(), text.end(), '-'), text.end());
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

std::string printable(std::string_view text) { return escaped(text, UTF8PROC_CATEGORY_CC); }

// What cannot be seen, such as a direction mark, may be the very reason for the message.
std::string excerpt(std::string_view text) {
  return join("\"", escaped(text.substr(0, kExcerptBytes), UTF8PROC_CATEGORY_CF),
              text.size() > kExcerptBytes ? "...\"" : "\"");
}

std::string size_text(size_t bytes) {
  if (bytes % (1 << 20) == 0 && bytes != 0) return join(bytes >> 20, " MiB");
  if (bytes % (1 << 10) == 0 && bytes != 0) return join(bytes >> 10, " KiB");
  return join(grouped(bytes), " bytes");
}

std::string grouped(uint64_t value) { return fmt::format("{}", fmt::group_digits(value)); }

std::string fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

std::string shortest(double value) { return fmt::format("{}", value); }

std::string wrapped(std::string_view text, size_t width) {
  std::string lines(text);
  for (size_t start = 0; lines.size() - start > width;) {
    size_t space = lines.rfind(' ', start + width);
    if (space == std::string::npos || space < start) space = lines.find(' ', start);
    if (space == std::string::npos) break;
    lines[space] = '\n';
    start = space + 1;
  }
  return lines;
}

std::string list_of(const std::vector<std::string_view>& words, std::string_view last) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i + 1 == words.size() ? join(" ", last, " ") : ", ";
    text += words[i];
  }
  return text;
}

std::string suggestion(std::string_view name, const std::vector<std::string_view>& names) {
  constexpr size_t kMostSlips = 2, kMostSuggested = 3;
  const std::string typed = letters_of(name);
  if (typed.empty()) return {};
  // Best is the same letters, then a name that starts or ends with them, then the fewest slips.
  std::vector<std::string_view> nearest;
  size_t best = SIZE_MAX;
  for (const std::string_view candidate : names) {
    const std::string letters = letters_of(candidate);
    const size_t slips = edit_distance(typed, letters);
    const bool part =
        starts_with(letters, typed) || (typed.size() > 2 && ends_with(letters, typed));
    if (!part && (slips > kMostSlips || 2 * slips > typed.size())) continue;
    const size_t rank = slips == 0 ? 0 : part ? 1 : 1 + slips;
    if (rank < best) nearest.clear();
    best = std::min(best, rank);
    if (rank == best) nearest.push_back(candidate);
  }
  if (nearest.empty() || nearest.size() > kMostSuggested) return {};
  return join(" (did you mean ", list_of(nearest), "?)");
}

size_t choose(std::string_view what, std::string_view name,
              const std::vector<std::string_view>& names) {
  const std::string wanted = folded(name.substr(0, 2 * kExcerptBytes));
  for (size_t i = 0; i < names.size(); ++i) {
    if (wanted == folded(names[i])) return i;
  }
  throw InputError(join("unknown ", what, " ", excerpt(name), suggestion(name, names), "; choose ",
                        list_of(names)));
}

}  // namespace pqaccel
