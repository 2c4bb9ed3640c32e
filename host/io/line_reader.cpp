#include "host/io/line_reader.hpp"

#include <algorithm>
#include <cstring>

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kFirstReadBytes = 8 << 10;
constexpr size_t kReadBytes = 128 << 10;
constexpr size_t kScanBytes = 4096;  // bounds the search for an LF in a file that has none
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

uint8_t* put_utf8(uint8_t* out, uint32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr uint8_t kLead[] = {0x00, 0xc0, 0xe0, 0xf0};
  *out++ = kLead[trailing] | code >> 6 * trailing;
  for (int i = trailing - 1; i >= 0; --i) *out++ = 0x80 | (code >> 6 * i & 0x3f);
  return out;
}

}  // namespace

LineReader::Result LineReader::next(std::string_view& line, Clock::time_point deadline) {
  while (true) {
    const bool complete = find_line_end();
    line = ByteView(text_.data() + start_, scanned_ - start_).text();
    const bool too_long = line.size() > limit_;
    if (complete) after_cr_ = text_[scanned_++] == '\r';
    if (skipping_) {
      start_ = scanned_;
      skipping_ = !complete;
      if (complete) continue;
    } else if (complete || too_long || (ended_ && !line.empty())) {
      start_ = scanned_;
      skipping_ = !complete;
      ++line_number_;
      // Files that were joined have a mark at the start of each.
      if (starts_with(line, kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
      return too_long ? Result::kTooLong : Result::kLine;
    }
    if (ended_) return Result::kEnd;
    if (!refill(deadline)) return Result::kTimeout;
  }
}

bool LineReader::next(std::string_view& line) {
  const Result result = next(line, kNoDeadline);
  if (result == Result::kTooLong) {
    throw InputError(join(place(), ": the line is longer than the limit of ", size_text(limit_)));
  }
  return result == Result::kLine;
}

std::string LineReader::place() const { return join(input_.name(), ", line ", line_number_); }

// Leaves scanned_ at the line end, or at end_.
bool LineReader::find_line_end() {
  if (after_cr_ && start_ < end_) {
    if (text_[start_] == '\n') scanned_ = ++start_;
    after_cr_ = false;
  }
  while (scanned_ < end_) {
    const std::string_view window =
        ByteView(text_.data() + scanned_, std::min(kScanBytes, end_ - scanned_)).text();
    const size_t lf = window.find('\n');
    const size_t found = std::min(lf, window.substr(0, lf).find('\r'));
    scanned_ += std::min(found, window.size());
    if (found != std::string_view::npos) return true;
  }
  return false;
}

uint8_t* LineReader::room_for(size_t bytes) {
  if (start_ != 0) {
    std::memmove(text_.data(), text_.data() + start_, end_ - start_);
    scanned_ -= start_;
    end_ -= start_;
    start_ = 0;
  }
  if (text_.size() < end_ + bytes) text_.resize(end_ + bytes);
  return text_.data() + end_;
}

bool LineReader::refill(Clock::time_point deadline) {
  if (encoding_ == Encoding::kUtf8) {
    const size_t room = std::clamp(text_.size(), kFirstReadBytes, kReadBytes);
    const std::optional<size_t> got = input_.read_some(room_for(room), room, deadline);
    ended_ = got == 0U;
    end_ += got.value_or(0);
    return got.has_value();
  }
  const size_t held = undecoded_.size();
  undecoded_.resize(held + kFirstReadBytes);
  const std::optional<size_t> got = input_.read_some(&undecoded_[held], kFirstReadBytes, deadline);
  undecoded_.resize(held + got.value_or(0));
  ended_ = got == 0U;
  if (encoding_ == Encoding::kUnknown) detect_encoding();
  if (encoding_ != Encoding::kUnknown) decode_undecoded();
  return got.has_value();
}

// Without a mark, UTF-16 shows in the zero byte of a first character that is ASCII.
void LineReader::detect_encoding() {
  if (undecoded_.size() < 2) {
    if (ended_) encoding_ = Encoding::kUtf8;
    return;
  }
  const uint8_t first = undecoded_[0], second = undecoded_[1];
  encoding_ = Encoding::kUtf8;
  if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
    encoding_ = Encoding::kUtf16Little;
  }
  if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
    encoding_ = Encoding::kUtf16Big;
  }
}

void LineReader::decode_undecoded() {
  const size_t size = undecoded_.size();
  uint8_t* out = room_for(2 * size + 3);
  size_t used = 0;
  if (encoding_ == Encoding::kUtf8) {
    out = std::copy(undecoded_.begin(), undecoded_.end(), out);
    used = size;
  }
  const size_t high = encoding_ == Encoding::kUtf16Big ? 0 : 1;
  const auto unit = [&](size_t at) -> uint32_t {
    return undecoded_[at + high] << 8 | undecoded_[at + 1 - high];
  };
  while (used + 2 <= size) {
    uint32_t code = unit(used);
    if (code >> 10 == 0xd800 >> 10) {
      if (used + 4 > size) break;
      if (unit(used + 2) >> 10 == 0xdc00 >> 10) {
        used += 2;
        code = 0x10000 + ((code & 0x3ff) << 10 | (unit(used) & 0x3ff));
      }
    }
    used += 2;
    out = put_utf8(out, code);
  }
  if (ended_ && used < size) out = put_utf8(out, 0xfffd);  // a character that was cut
  end_ = out - text_.data();
  undecoded_.erase(undecoded_.begin(), undecoded_.begin() + static_cast<ptrdiff_t>(used));
}

}  // namespace pqaccel
