#include "host/cli/batch/json_lines.hpp"

#include "host/base/text.hpp"
#include "host/base/timeline.hpp"
#include "host/io/line_reader.hpp"

namespace pqaccel {
namespace {

// A lone line runs at once. Lines that come together wait for more while the gaps are short, up to
// the longer limit.
constexpr std::chrono::microseconds kGap{100};
constexpr std::chrono::milliseconds kLinger{5};
constexpr size_t kTextBudgetBytes = size_t{16} << 20;

struct Stream {
  const Request& request;
  const LineRules& rules;
  LineReader lines;
  Output& output;
  BatchTotals& totals;
  const std::function<void(size_t lines)>& on_progress;
};

class LineFeed final : public Feed {
 public:
  LineFeed(Stream& stream, size_t threads)
      : stream_(stream),
        codec_(shape_of(stream.request.op), stream.request.keys.one != nullptr, stream.rules),
        text_limit_(std::min(kMaxBatchLineBytes, kTextBudgetBytes / threads)) {}

  size_t take(size_t most) override {
    count_ = 0;
    text_.clear();
    Clock::time_point deadline = kNoDeadline, last_deadline = kNoDeadline;
    while (count_ < most && text_.size() < text_limit_) {
      std::string_view text;
      const LineReader::Result result = stream_.lines.next(text, deadline);
      if (result == LineReader::Result::kEnd || result == LineReader::Result::kTimeout) break;
      if (result == LineReader::Result::kTooLong) {
        add_line({});
        break;
      }
      if (!trimmed(text).empty()) add_line(text);
      if (count_ == 0) continue;
      const Clock::time_point now = Clock::now();
      last_deadline = std::min(last_deadline, now + kLinger);
      deadline = count_ == 1 ? now : std::min(now + kGap, last_deadline);
      // Blank lines without end must not hold back the lines before them.
      if (text.size() < 2 && now > last_deadline) break;
    }
    text_.resize(text_.size() + JsonObjectParser::kPaddingBytes);
    return count_;
  }

  void fill(size_t slot, Item& item) override {
    Line& line = lines_[slot];
    if (line.size == 0) {
      item.error = join("the line is longer than the limit of ", size_text(kMaxBatchLineBytes),
                        "; sign long data as a file");
    } else {
      codec_.read(ByteView(text_).slice(line.offset, line.size).text(), item, line.passed);
    }
  }

  void finish(const std::vector<Item>& items) override {
    const timeline::Span span("format", {"items", count_});
    answers_.clear();
    for (size_t i = 0; i < count_; ++i) codec_.write(items[i], lines_[i].passed, answers_);
  }

  void deliver(std::vector<Item>& items) override {
    try {
      stream_.output.write_lines(answers_);
    } catch (const Error&) {
      count_answered(items, stream_.output.lines_before_failure());
      throw;
    }
    count_answered(items, count_);
    stream_.on_progress(count_);
  }

  std::string place(size_t slot, const Item& item) const override {
    return join("item ", item.index + 1, " (line ", lines_[slot].number, ")");
  }

 private:
  struct Line {
    uint64_t number;
    size_t offset, size;  // in text_; a line that was too long is empty
    std::vector<LineCodec::Passed> passed;
  };

  void add_line(std::string_view text) {
    if (count_ == lines_.size()) lines_.emplace_back();
    Line& line = lines_[count_++];
    line.number = stream_.lines.line_number();
    line.offset = text_.size();
    line.size = text.size();
    line.passed.clear();
    append(text_, text);
  }

  void count_answered(const std::vector<Item>& items, size_t count) {
    BatchTotals& totals = stream_.totals;
    for (size_t i = 0; i < count; ++i) {
      if (items[i].error.empty()) {
        if (stream_.request.op == Op::kVerify && !items[i].valid) ++totals.invalid;
      } else if (totals.bad++ == 0) {
        totals.first_bad = join("line ", lines_[i].number, ": ", items[i].error);
      }
    }
    totals.answered += count;
    totals.first_unanswered_line =
        count < count_ ? lines_[count].number : lines_[count - 1].number + 1;
  }

  Stream& stream_;
  LineCodec codec_;
  size_t text_limit_;
  std::vector<Line> lines_;  // the first count_ are in use
  size_t count_ = 0;
  SecretBytes text_, answers_;
};

}  // namespace

void run_json_lines(Accelerator& accelerator, const Request& request, const LineRules& rules,
                    FileInput& input, Output& output, BatchTotals& totals,
                    const std::function<void(size_t lines)>& on_progress) {
  Stream stream{request, rules, {input, kMaxBatchLineBytes}, output, totals, on_progress};
  const auto make_feed = [&](size_t threads) {
    totals.started = true;
    return std::make_unique<LineFeed>(stream, threads);
  };
  accelerator.run(request, make_feed, [&] { input.cancel(); });
}

}  // namespace pqaccel
