#include "host/io/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr size_t kFirstReadBytes = 8 << 10;
constexpr size_t kReadBytes = 128 << 10;
constexpr size_t kScanBytes = 4096;  // bounds the search for an LF in a file that has none
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

}  // namespace

// iconv keeps the last text in a buffer of its own, which zeros of the greatest length overwrite.
LineReader::~LineReader() {
  if (utf16_ == nullptr) return;
  char zeros[kFirstReadBytes + 4] = {}, decoded[sizeof zeros / 2];
  char *in = zeros, *out = decoded;
  size_t left = sizeof zeros, room = sizeof decoded;
  iconv(utf16_, &in, &left, &out, &room);
  iconv_close(utf16_);
}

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
  if (undecodable_) {
    throw InputError(join(input_.name(), ", line ", line_number_ + (skipping_ ? 0 : 1),
                          ": this is not valid UTF-16; save the file as UTF-8"));
  }
  if (encoding_known_ && utf16_ == nullptr) {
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
  if (!encoding_known_ && (ended_ || undecoded_.size() >= 2)) choose_encoding();
  if (utf16_ != nullptr) decode_utf16();
  return got.has_value();
}

// Without a mark, UTF-16 shows in the zero byte of a first character that is ASCII.
void LineReader::choose_encoding() {
  encoding_known_ = true;
  const std::string_view start = ByteView(undecoded_).text().substr(0, 2);
  const bool one_zero = start.size() == 2 && (start[0] == 0) != (start[1] == 0);
  if (!one_zero && start != "\xff\xfe" && start != "\xfe\xff") {
    end_ = undecoded_.size();
    text_.swap(undecoded_);
    return;
  }
  iconv_t opened =
      iconv_open("UTF-8", start[0] == 0 || start == "\xfe\xff" ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    throw InputError(join("cannot decode ", input_.name(), " as UTF-16: ", std::strerror(errno)));
  }
  utf16_ = opened;
}

// Holds back a character that is not yet whole.
void LineReader::decode_utf16() {
  size_t left = undecoded_.size(), room = 2 * left;
  char* in = reinterpret_cast<char*>(undecoded_.data());
  char* out = reinterpret_cast<char*>(room_for(room));
  if (left != 0 && iconv(utf16_, &in, &left, &out, &room) == SIZE_MAX) {
    undecodable_ = errno == EILSEQ || ended_;
    ended_ = false;
  }
  end_ += 2 * undecoded_.size() - room;
  undecoded_.erase(undecoded_.begin(), undecoded_.end() - static_cast<ptrdiff_t>(left));
}

}  // namespace pqaccel
