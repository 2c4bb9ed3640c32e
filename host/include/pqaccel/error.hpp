#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace pqaccel {

// Every message names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  // Of one item of a batch. what() is "PLACE: CAUSE", and the place is "item N" by default.
  Error(uint64_t item, const std::string& cause, const std::string& place = {})
      : std::runtime_error((place.empty() ? "item " + std::to_string(item) : place) + ": " + cause),
        item_(item),
        cause_at_(std::char_traits<char>::length(std::runtime_error::what()) - cause.size()) {}

  // Counting from 0; empty if the whole call is at fault.
  std::optional<uint64_t> item() const { return item_; }

  // The message without the item's place.
  const char* cause() const { return what() + cause_at_; }

 private:
  std::optional<uint64_t> item_;
  size_t cause_at_ = 0;
};

// Bad usage or input. The command exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// A path that cannot be read or written.
class FileError : public InputError {
 public:
  using InputError::InputError;
};

// A wrong key, or an encrypted file that was cut or changed. The command exits with 1.
class DecryptionFailure : public Error {
 public:
  using Error::Error;
};

// A device failure, or a result that differs from the model. The command exits with 3.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace pqaccel
