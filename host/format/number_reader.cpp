#include "host/format/number_reader.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

void refuse_index_column(const std::vector<NumberRow>& rows, const std::vector<int64_t>& values) {
  if (rows.size() < 4 || (values[0] != 0 && values[0] != 1)) return;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].length < 2 || values[rows[i].first] != values[0] + static_cast<int64_t>(i)) return;
  }
  throw InputError(rows[0].place + ": the first column looks like row numbers; remove it");
}

}  // namespace

void extend_rows(std::vector<NumberRow>& rows, const NumberReader& reader) {
  if (reader.column() == 0) {
    const size_t first = rows.empty() ? 0 : rows.back().first + rows.back().length;
    rows.push_back({first, 0, reader.grouping_separator(), reader.place()});
  }
  ++rows.back().length;
}

// Rows of "12,345" may be pairs or single numbers. With spaces, only uneven rows are suspect.
void refuse_grouped_thousands(const std::vector<NumberRow>& rows) {
  const auto grouped =
      std::find_if(rows.begin(), rows.end(), [](const NumberRow& row) { return row.length > 1; });
  if (rows.size() < 2 || grouped == rows.end()) return;
  const bool all_could_be = std::all_of(rows.begin(), rows.end(), [](const NumberRow& row) {
    return row.length == 1 || row.grouping_separator != 0;
  });
  const bool even = std::all_of(rows.begin(), rows.end() - 1, [&](const NumberRow& row) {
    return row.length == grouped->length;
  });
  if (all_could_be && (grouped->grouping_separator == ',' || !even || grouped->length == 2)) {
    throw InputError(grouped->place +
                     ": this may be a thousands separator; write one number a line without any");
  }
}

bool NumberReader::next_integer(int64_t& integer) {
  Number number;
  if (!next(number)) return false;
  if (!number.integer) {
    throw InputError(join(place(), ": ", shortest(number.real),
                          std::abs(number.real) < 0x1p53 ? " is not an integer"
                                                         : " is too large for an exact integer"));
  }
  integer = *number.integer;
  return true;
}

std::unique_ptr<NumberReader> read_numbers(Input& input) {
  uint8_t bytes[kNpyMagic.size()];
  const ByteView start(bytes, input.read(bytes, sizeof bytes));
  return start.text() == kNpyMagic ? read_npy_numbers(input) : read_text_numbers(start, input);
}

std::vector<int64_t> read_integer_list(Input& input, size_t limit) {
  const std::unique_ptr<NumberReader> reader = read_numbers(input);
  std::vector<int64_t> values;
  std::vector<NumberRow> rows;
  for (int64_t value = 0; reader->next_integer(value); values.push_back(value)) {
    extend_rows(rows, *reader);
    if (values.size() == limit) {
      refuse_grouped_thousands(rows);
      throw InputError(join(reader->place(), ": more numbers than the limit of ", limit));
    }
  }
  refuse_grouped_thousands(rows);
  refuse_index_column(rows, values);
  return values;
}

}  // namespace pqaccel
