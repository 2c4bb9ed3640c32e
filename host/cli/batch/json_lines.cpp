#include "host/cli/batch/json_lines.hpp"

#include "host/base/text.hpp"
#include "host/io/line_reader.hpp"
#include "host/run/pipeline.hpp"

namespace pqaccel {
namespace {

// How long a line waits for others to share its launch.
constexpr std::chrono::milliseconds kLinger{5};
constexpr size_t kTextBudgetBytes = size_t{16} << 20;

struct Stream {
  const Task& task;
  const LineRules& rules;
  LineReader lines;
  Output& output;
  BatchTotals& totals;
  const std::function<void(size_t lines)>& on_progress;
  Spread spread;
  uint64_t next_index = 0;
};

class LineChunk final : public Chunk {
 public:
  explicit LineChunk(Stream& stream)
      : stream_(stream), codec_(stream.task.shape(), stream.task.has_key(), stream.rules) {}

  bool take() override {
    count_ = 0;
    text_.clear();
    const size_t text_limit =
        std::min(kMaxBatchLineBytes, kTextBudgetBytes / stream_.spread.workers);
    Clock::time_point deadline = kNoDeadline;
    while (count_ < stream_.spread.chunk_items && text_.size() < text_limit) {
      std::string_view text;
      const LineReader::Result result = stream_.lines.next(text, deadline);
      if (result == LineReader::Result::kEnd || result == LineReader::Result::kTimeout) break;
      if (result == LineReader::Result::kTooLong) {
        add_line({}).item.error = join("the line is longer than the limit of ",
                                       size_text(kMaxBatchLineBytes), "; sign long data as a file");
        break;
      }
      if (!trimmed(text).empty()) add_line(text);
      if (count_ != 0 && deadline == kNoDeadline) deadline = Clock::now() + kLinger;
      // Blank lines without end must not hold back the lines before them.
      if (text.size() < 2 && Clock::now() > deadline) break;
    }
    text_.resize(text_.size() + JsonObjectParser::kPaddingBytes);
    return count_ != 0;
  }

  void process(Executor& executor) override {
    const Items items = parse();
    try {
      stream_.task.apply(executor, items);
    } catch (const Mismatch& mismatch) {
      const Line& line = lines_[mismatch.item - items[0]->index];
      throw DeviceError(
          join("item ", mismatch.item + 1, " (line ", line.number, "): ", mismatch.what()));
    }
    const timeline::Span span("format", {"items", count_});
    answers_.clear();
    for (size_t i = 0; i < count_; ++i) codec_.write(lines_[i].item, lines_[i].passed, answers_);
  }

  void deliver() override {
    try {
      stream_.output.write_lines(answers_);
    } catch (const Error&) {
      count_answered(stream_.output.lines_before_failure());
      throw;
    }
    count_answered(count_);
    stream_.on_progress(count_);
    for (Line& line : lines_) line.item.reset(0);  // frees what long lines took
  }

 private:
  struct Line {
    uint64_t number;
    size_t offset, size;  // in text_
    Item item;
    std::vector<LineCodec::Passed> passed;
  };

  Line& add_line(std::string_view text) {
    if (count_ == lines_.size()) lines_.emplace_back();
    Line& line = lines_[count_++];
    line.number = stream_.lines.line_number();
    line.offset = text_.size();
    line.size = text.size();
    line.item.index = stream_.next_index++;
    line.passed.clear();
    append(text_, text);
    return line;
  }

  Items parse() {
    const timeline::Span span("parse", {"items", count_});
    Items items;
    for (size_t i = 0; i < count_; ++i) {
      Line& line = lines_[i];
      if (line.item.error.empty()) {
        codec_.read(ByteView(text_).slice(line.offset, line.size).text(), line.item, line.passed);
      }
      items.push_back(&line.item);
    }
    return items;
  }

  void count_answered(size_t count) {
    BatchTotals& totals = stream_.totals;
    for (size_t i = 0; i < count; ++i) {
      const Item& item = lines_[i].item;
      if (item.error.empty()) {
        if (stream_.task.shape().op == Op::kVerify && !item.valid) ++totals.invalid;
      } else if (totals.bad++ == 0) {
        totals.first_bad = join("line ", lines_[i].number, ": ", item.error);
      }
    }
    totals.answered += count;
    totals.first_unanswered_line =
        count < count_ ? lines_[count].number : lines_[count - 1].number + 1;
  }

  Stream& stream_;
  LineCodec codec_;
  std::vector<Line> lines_;  // the first count_ are in use
  size_t count_ = 0;
  SecretBytes text_, answers_;
};

}  // namespace

void run_json_lines(const Task& task, const LineRules& rules, FileInput& input, Output& output,
                    BatchTotals& totals, const std::function<void(size_t lines)>& on_progress) {
  Stream stream{task,
                rules,
                {input, kMaxBatchLineBytes},
                output,
                totals,
                on_progress,
                spread_of(task.backend(), task.operation().main_job())};
  run_in_order(
      task.backend(), stream.spread.workers, [&] { return std::make_unique<LineChunk>(stream); },
      [&] { input.cancel(); });
}

}  // namespace pqaccel
