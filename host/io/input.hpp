#pragma once

#include <sys/stat.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "host/base/bytes.hpp"
#include "host/io/descriptor.hpp"

namespace pqaccel {

using Clock = std::chrono::steady_clock;
constexpr Clock::time_point kNoDeadline = Clock::time_point::max();

// Bytes to read. Failures are InputErrors that name the source.
class Input {
 public:
  virtual ~Input() = default;

  // For messages: the path made printable, or "standard input".
  virtual const std::string& name() const = 0;

  // Up to `room` bytes, 0 at the end, or nothing if `deadline` passes first.
  virtual std::optional<size_t> read_some(uint8_t* data, size_t room,
                                          Clock::time_point deadline) = 0;

  // Fills `data` unless the input ends first.
  size_t read(uint8_t* data, size_t room);

  // All that is left. `what` ("a key file") explains the refusal of more than `limit` bytes.
  SecretBytes read_all(size_t limit, std::string_view what);
};

// A file, or standard input for "-". Waiting costs no CPU and ends at an interrupt. Reading a
// file that has changed since it was opened fails, so that all bytes given are of one version.
class FileInput final : public Input {
 public:
  explicit FileInput(const std::string& path);

  const std::string& name() const override { return name_; }
  std::optional<size_t> read_some(uint8_t* data, size_t room, Clock::time_point deadline) override;

  // From any thread: makes a waiting read, and every later one, throw Interrupted.
  void cancel();

 private:
  bool wait(Clock::time_point deadline);
  void require_unchanged() const;

  std::string name_;
  Descriptor file_;
  struct stat opened_ {};
  Descriptor cancelled_;  // none for a regular file, which never waits
};

// Throws an InputError if more than one of a command's inputs is "-".
void refuse_shared_standard_input(const std::vector<std::string>& paths);

// Bytes in memory, which must outlive it, and then those of `rest` if there is one.
class MemoryInput final : public Input {
 public:
  MemoryInput(ByteView bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {}
  MemoryInput(ByteView bytes, Input& rest) : bytes_(bytes), name_(rest.name()), rest_(&rest) {}

  const std::string& name() const override { return name_; }
  std::optional<size_t> read_some(uint8_t* data, size_t room, Clock::time_point deadline) override;

 private:
  ByteView bytes_;
  std::string name_;
  Input* rest_ = nullptr;
};

}  // namespace pqaccel
