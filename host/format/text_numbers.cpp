// Numbers in text. docs/formats.md gives the grammar, and whatever is outside it is refused:
//
//   file  = title* row*        any line may be blank, or end in a # comment
//   title = a line that starts with a letter, and could not be a row
//   row   = numbers, between separators and all at one depth of brackets
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "host/base/text.hpp"
#include "host/format/number_reader.hpp"
#include "host/io/line_reader.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kMaxLineBytes = size_t{16} << 20;
constexpr size_t kMaxTitleLines = 16;
constexpr size_t kMaxBrackets = 8;
constexpr size_t kMaxHeaderRowBytes = 256;
constexpr size_t kMaxGroupedBytes = 28;  // 2^63, with its sign and separators
constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kMarks = " \t,;[]()";  // they end a word
constexpr std::string_view kTitleMarks = " \t,;[]()\"";
constexpr std::string_view kEmptyCells = " \t,;\"";
constexpr const char* kTitleHint = "; if this line is a title, start it with \"# \"";
constexpr char kCall = 'c';  // an open bracket that is not a list's

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// Takes the next word off `text`, and the marks before it into `gap`. Empty at the end.
std::string_view take_word(std::string_view& text, std::string_view marks, std::string_view& gap) {
  const auto is_mark = [&](char character) {
    return !is_digit(character) && marks.find(character) != kNone;
  };
  const auto start = std::find_if_not(text.begin(), text.end(), is_mark) - text.begin();
  const auto end = std::find_if(text.begin() + start, text.end(), is_mark) - text.begin();
  const std::string_view word = text.substr(start, end - start);
  gap = text.substr(0, start);
  text.remove_prefix(end);
  return word;
}

// Unicode's two letters for the first character, such as "Lu" for a capital.
std::string_view category_of_first(std::string_view text) {
  utf8proc_int32_t code = 0;
  utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                   static_cast<ptrdiff_t>(text.size()), &code);
  return utf8proc_category_string(code);
}

// What numpy prints around numbers: array([5]) and np.int64(5).
bool is_numpy_call(std::string_view word) {
  return word == "array" || word == "np.array" || starts_with(word, "np.int") ||
         starts_with(word, "np.uint") || starts_with(word, "np.float");
}

bool is_missing_value(std::string_view word) {
  const std::string lower = lower_case(word);
  for (const std::string_view value : {"nan", "nat", "inf", "infinity", "na", "n/a", "n.a.", "nv",
                                       "none", "null", "nil", "missing", "true", "false"}) {
    if (lower == value) return true;
  }
  return starts_with(word, "NA_");  // R's NA_real_ and its like
}

// "x500", "l00" and "EUR500" may be spoilt numbers, and so may a 5 after a letter like a dash.
bool may_hide_number(std::string_view word) {
  const auto both_digits = [](char first, char second) {
    return is_digit(first) && is_digit(second);
  };
  return std::adjacent_find(word.begin(), word.end(), both_digits) != word.end() ||
         (category_of_first(word) == "Lm" && is_digit(word.back()));
}

// Whether a title may start so. "Err:502" and "O.5" are spoilt values, and "=====" underlines.
bool is_title_word(std::string_view word) {
  if (is_missing_value(word)) return false;
  const size_t digit = word.find_first_of("0123456789");
  if (digit != kNone && digit != 0 && (word[digit - 1] == '.' || word[digit - 1] == ':'))
    return false;
  return category_of_first(word)[0] == 'L' || starts_with(word, "===") || starts_with(word, "----");
}

// A '#' and the word after it, in any spreadsheet's language: #NV, #N/A, #WERT!, #Num!, #¡REF!,
// #Н/Д. Letter case matters only to a remark after a number, as in "5 #wow!".
bool is_spreadsheet_error(std::string_view word, bool starts_cell) {
  if (word.size() < 2) return false;
  size_t capitals = 0, small = 0, letters = 0;
  for (size_t i = 0; i < std::min(word.size(), kMaxHeaderRowBytes); ++i) {
    const std::string_view category = category_of_first(word.substr(i));
    capitals += category == "Lu" ? 1 : 0;
    small += category == "Ll" ? 1 : 0;
    letters += category[0] == 'L' ? 1 : 0;
  }
  return (capitals > 1 && small == 0) || (letters == 2 && word.find('/') != kNone) ||
         is_missing_value(word.substr(1)) ||
         ((starts_cell ? letters : capitals) != 0 &&
          (ends_with(word, "!") || ends_with(word, "?")));
}

// For "-12,345,678", the comma.
char grouping_separator_of(std::string_view row) {
  if (row.size() > kMaxGroupedBytes) return 0;
  for (const std::string_view sign : {"-", "+", "\xe2\x88\x92"}) {
    if (starts_with(row, sign)) row.remove_prefix(sign.size());
  }
  const size_t lead = std::find_if_not(row.begin(), row.end(), is_digit) - row.begin();
  if (lead == 0 || lead > 3 || lead == row.size() || (row.size() - lead) % 4 != 0) return 0;
  const char separator = row[lead];
  for (size_t i = lead; i < row.size(); ++i) {
    if ((i - lead) % 4 == 0 ? row[i] != separator : !is_digit(row[i])) return 0;
  }
  return separator == ',' || separator == ' ' ? separator : '\0';
}

class TextNumbers final : public NumberReader {
 public:
  TextNumbers(ByteView start, Input& rest)
      : start_(secret_copy(start)), input_(start_, rest), lines_(input_, kMaxLineBytes) {}

  bool next(Number& number) override {
    while (true) {
      if (rest_.empty()) {
        if (!lines_.next(row_)) break;
        if (take_lone_integer(number)) return true;
        begin_row();
      }
      std::string_view word = take_word(rest_, kMarks, gap_);
      follow_brackets();
      if (word.size() >= 2 && word.front() == '"' && word.back() == '"') {
        word = word.substr(1, word.size() - 2);
      }
      if (word.empty() || starts_with(word, "dtype=")) continue;
      if (const std::optional<Number> parsed = parse_number(word)) {
        number = *parsed;
        accept_number();
        return true;
      }
      in_call_ = is_numpy_call(word) && starts_with(rest_, "(");
      if (!in_call_) skip_title_or_refuse(word);
    }
    if (!open_.empty()) refuse("the file ends inside brackets");
    if (!doubt_.empty()) throw InputError(doubt_);
    return false;
  }

  size_t column() const override { return in_row_ - 1; }
  char grouping_separator() const override { return grouping_separator_of(row_); }
  std::string place() const override { return lines_.place(); }
  std::vector<std::string> column_names() const override { return names_; }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(join(place(), ": ", cause));
  }

  // Long files are mostly such lines, and this is several times quicker.
  bool take_lone_integer(Number& number) {
    if (depth_ != 0U || !open_.empty() || !empty_row_.empty()) return false;
    int64_t value = 0;
    const char* end = row_.data() + row_.size();
    const std::from_chars_result result = std::from_chars(row_.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return false;
    number = {static_cast<double>(value), value};
    in_row_ = 1;
    return true;
  }

  void begin_row() {
    has_tab_ = row_.find('\t') != kNone;
    const size_t comment = std::min(row_.find('#'), row_.size());
    const std::string_view cell =
        row_.substr(comment, row_.find_first_of(kEmptyCells, comment) - comment);
    const std::string_view before = trimmed(row_.substr(0, comment));
    const bool starts_cell =
        before.empty() || kEmptyCells.find(before.back()) != kNone || row_[comment - 1] == '\t';
    if (is_spreadsheet_error(cell, starts_cell) ||
        (depth_ && starts_with(cell, "###") && trimmed(row_) == cell &&
         cell.find_first_not_of('#') == kNone)) {
      refuse(
          excerpt(cell) +
          " is a spreadsheet's error, not a number; if it is a comment, put a space after the #");
    }
    rest_ = row_ = before;
    if (!cell.empty() && (row_.empty() || row_ == "\"")) {
      rest_ = {};  // all is comment, which a spreadsheet may have quoted
    } else if ((has_tab_ || !row_.empty()) && row_.find_first_not_of(kEmptyCells) == kNone) {
      if (empty_row_.empty()) empty_row_ = place();
      only_tabs_ = row_.empty();
    }
    const size_t list = depth_ ? kNone : row_.find(" = [");  // name = [1, 2, 3]
    if (list != kNone && list == row_.find_first_of(kMarks) &&
        is_title_word(row_.substr(0, list))) {
      rest_.remove_prefix(list + 2);
    }
    in_row_ = cell_ends_ = tabs_ = 0;
    bare_comma_ = other_gap_ = closed_ = false;
  }

  void follow_brackets() {
    for (const char mark : gap_) {
      cell_ends_ += mark == ',' || mark == ';' ? 1 : 0;
      tabs_ += mark == '\t' ? 1 : 0;
      if (mark == '[' || mark == '(') {
        if (open_.size() == kMaxBrackets)
          refuse(join("brackets nest over ", kMaxBrackets, " deep"));
        open_ += std::exchange(in_call_, false) ? kCall : mark;
      } else if (mark == ']' || mark == ')') {
        if (open_.empty() || (open_.back() == '[') != (mark == ']'))
          refuse("the brackets do not match");
        closed_ = closed_ || (open_.back() != kCall && list_depth() == 1);
        open_.pop_back();
      }
    }
  }

  size_t list_depth() const { return open_.size() - std::count(open_.begin(), open_.end(), kCall); }

  void accept_number() {
    if (!doubt_.empty()) throw InputError(doubt_);
    if (ends_with(open_, "(") && ends_with(gap_, "(") && starts_with(rest_, ")")) {
      refuse("a number in brackets may be negative; write it with a sign or without them");
    }
    if (closed_ || list_depth() != depth_.value_or(list_depth())) {
      refuse("some numbers are inside a list's brackets and some outside; remove any row labels");
    }
    depth_ = list_depth();
    if (in_row_++ != 0) check_gap();
    cell_ends_ = tabs_ = 0;
    // A row of empty cells is a blank line of a table, but a missing value of a single column.
    if (!empty_row_.empty() && rest_.find_first_not_of(kEmptyCells) == kNone &&
        (has_tab_ || !only_tabs_)) {
      throw InputError(empty_row_ + ": a cell is empty");
    }
    empty_row_.clear();
  }

  // A comma between two digits is a separator only if the row uses no other.
  void check_gap() {
    if (cell_ends_ > 1 || tabs_ > 1) refuse("a cell is empty");
    if (gap_.find_first_of("[]()") == kNone) (gap_ == "," ? bare_comma_ : other_gap_) = true;
    if (bare_comma_ && other_gap_) refuse_comma();
  }

  [[noreturn]] void refuse_comma() const {
    refuse("a comma here may be a thousands separator or a decimal comma; write numbers without");
  }

  void skip_title_or_refuse(std::string_view word) {
    if (word == "..." || word == "\xe2\x80\xa6") {
      refuse("\"...\" stands for values that were left out; save them with numpy.savetxt");
    }
    if (std::any_of(row_.begin(), row_.end(), [](uint8_t byte) { return byte < '\t'; })) {
      refuse("this is neither text nor .npy; unpack it, or save it as either");
    }
    if (word[0] == '"' && parse_number(word.substr(1)) && starts_with(rest_, ",")) refuse_comma();
    const std::string refusal = excerpt(word) + " is not a number";
    if (depth_ || !open_.empty()) refuse(refusal);

    std::string_view text = row_, gap;
    const std::string_view first = take_word(text, kTitleMarks, gap);
    const bool starts_line = gap.find_first_not_of(kEmptyCells) == kNone;
    if (++titles_ > kMaxTitleLines || !starts_line || !is_title_word(first)) {
      refuse(refusal + kTitleHint);
    }
    // "Run 3" is a title at the top. Just under a header, "about 3" is a spoilt row.
    const bool is_label = (titles_ == 1 || ends_with(first, ":")) && starts_with(text, " ");
    size_t words = 0, numbers = 0;
    names_.assign(1, lower_case(first));
    while (!(word = take_word(text, kTitleMarks, gap)).empty()) {
      ++words;
      numbers += parse_number(word) ? 1 : 0;
      if (row_.size() <= kMaxHeaderRowBytes) names_.push_back(lower_case(word));
    }
    const bool may_be_row =
        numbers == words && (numbers > (is_label ? 1 : 0) || may_hide_number(first));
    doubt_ = may_be_row ? join(place(), ": ", refusal, kTitleHint) : "";
    empty_row_.clear();
    rest_ = {};
  }

  SecretBytes start_;
  MemoryInput input_;
  LineReader lines_;

  std::optional<size_t> depth_;  // of every number in lists; known once the titles have ended
  std::string open_;             // brackets, the innermost last
  size_t titles_ = 0;
  std::vector<std::string> names_;
  std::string doubt_;      // the refusal of the last title, should no other follow it
  std::string empty_row_;  // the place of a row of empty cells since the last number or title
  bool only_tabs_ = false;

  // Of the current line. gap_ came before the last word, and the counts start at the last number.
  std::string_view row_, rest_, gap_;
  size_t in_row_ = 0, cell_ends_ = 0, tabs_ = 0;
  bool has_tab_ = false, in_call_ = false, closed_ = false, bare_comma_ = false, other_gap_ = false;
};

}  // namespace

std::unique_ptr<NumberReader> read_text_numbers(ByteView start, Input& rest) {
  return std::make_unique<TextNumbers>(start, rest);
}

}  // namespace pqaccel
