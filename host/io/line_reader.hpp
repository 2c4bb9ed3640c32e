#pragma once

#include <iconv.h>

#include "host/io/input.hpp"

namespace pqaccel {

// Lines of UTF-8 from text as people save it: UTF-8 or UTF-16, with or without a byte order mark,
// and with LF, CRLF or CR line ends. Memory is bounded by the longest line allowed.
class LineReader {
 public:
  enum class Result {
    kLine,
    kTooLong,  // said as soon as the limit is passed; the next call skips the rest of that line
    kEnd,
    kTimeout,
  };

  LineReader(Input& input, size_t max_line_bytes) : input_(input), limit_(max_line_bytes) {}
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  // `line` has no line end and lasts until the next call.
  Result next(std::string_view& line, Clock::time_point deadline);

  // Waits for a line; false at the end. One that is too long is an InputError.
  bool next(std::string_view& line);

  // Of the last line returned, from 1.
  uint64_t line_number() const { return line_number_; }

  // "NAME, line N", to start a message.
  std::string place() const;

 private:
  bool find_line_end();
  bool refill(Clock::time_point deadline);
  void choose_encoding();
  void decode_utf16();
  uint8_t* room_for(size_t bytes);

  Input& input_;
  size_t limit_;
  iconv_t utf16_ = nullptr;  // none for UTF-8
  bool encoding_known_ = false;
  bool undecodable_ = false;  // refused once the lines before have been given
  SecretBytes undecoded_;
  SecretBytes text_;  // [start_, end_) is unread, and [start_, scanned_) holds no line end
  size_t start_ = 0, scanned_ = 0, end_ = 0;
  bool ended_ = false, after_cr_ = false, skipping_ = false;
  uint64_t line_number_ = 0;
};

}  // namespace pqaccel
