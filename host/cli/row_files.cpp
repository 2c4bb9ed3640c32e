#include "host/cli/row_files.hpp"

#include <list>

#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/format/number_reader.hpp"

namespace pqaccel {
namespace {

class RowFile {
 public:
  // A null `field` stands for the syndrome.
  RowFile(const std::string& path, double SampleRow::*field)
      : input_(path), reader_(read_numbers(input_)), field_(field) {}

  bool next(SampleRow& row) {
    Number number;
    if (!(field_ != nullptr ? reader_->next(number) : reader_->next_integer(row.syndrome))) {
      if (read_ == 0) throw InputError(name() + " holds no numbers");
      return false;
    }
    if (field_ != nullptr) row.*field_ = number.real;
    require_list();
    ++read_;
    return true;
  }

  // The first line alone does not show whether "0,5" is two numbers, or the start of a table.
  void finish_early() {
    last_place_ = place();
    for (Wiped<SampleRow> unused; (read_ == 1 || !one_column_) && next(unused);)
      throw_if_interrupted();
  }

  const std::string& name() const { return input_.name(); }
  std::string place() const { return last_place_.empty() ? reader_->place() : last_place_; }
  uint64_t numbers_read() const { return read_; }
  void cancel() { input_.cancel(); }

 private:
  // In a table there is no telling which column is meant.
  void require_list() {
    const size_t column = reader_->column();
    one_column_ = one_column_ && column == 0;
    if (!one_column_ && column != read_) {
      throw InputError(reader_->place() +
                       ": this is a table; give one column, or one line, of numbers");
    }
    if (reader_->grouping_separator() != 0) {
      throw InputError(reader_->place() +
                       ": this could be one number or several; give one on each line, " +
                       "with no thousands separator");
    }
  }

  FileInput input_;
  std::unique_ptr<NumberReader> reader_;
  double SampleRow::*field_;
  std::string last_place_;  // of the last number that was wanted
  uint64_t read_ = 0;
  bool one_column_ = true;
};

class RowFiles final : public RowSource {
 public:
  RowFiles(const RowPaths& paths, std::optional<uint64_t> wanted) : wanted_(wanted) {
    if (paths.centers) files_.emplace_back(*paths.centers, &SampleRow::center);
    if (paths.sigmas) files_.emplace_back(*paths.sigmas, &SampleRow::sigma);
    if (paths.syndromes) files_.emplace_back(*paths.syndromes, nullptr);
  }

  // One at a time, since a file knows only the place of its last number.
  size_t next(SampleRow* rows, size_t /*room*/) override {
    const RowFile *ended = nullptr, *going = nullptr;
    for (RowFile& file : files_) (file.next(rows[0]) ? going : ended) = &file;
    if (ended != nullptr && going != nullptr) {
      throw InputError(join(ended->name(), " ends after ", ended->numbers_read(), " numbers, but ",
                            going->name(), " has more; give both the same number"));
    }
    if (going == nullptr) return 0;
    if (going->numbers_read() == wanted_) {
      for (RowFile& file : files_) file.finish_early();
    }
    return 1;
  }

  std::string place(size_t /*index*/) const override {
    std::string places;
    for (const RowFile& file : files_) places += (places.empty() ? "" : " and ") + file.place();
    return places;
  }

  void cancel() override {
    for (RowFile& file : files_) file.cancel();
  }

 private:
  std::list<RowFile> files_;
  std::optional<uint64_t> wanted_;
};

}  // namespace

std::vector<std::string> RowPaths::all() const {
  std::vector<std::string> paths;
  for (const auto* path : {&centers, &sigmas, &syndromes}) {
    if (*path) paths.push_back(**path);
  }
  return paths;
}

std::unique_ptr<RowSource> open_row_files(const RowPaths& paths, std::optional<uint64_t> wanted) {
  const std::vector<std::string> given = paths.all();
  if (given.empty()) return nullptr;
  refuse_shared_standard_input(given);
  return std::make_unique<RowFiles>(paths, wanted);
}

}  // namespace pqaccel
