// Where data of any size comes from and goes to. Functions may be called on any thread, one at a
// time, and what they throw ends the call.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

#include "pqaccel/bytes.hpp"

namespace pqaccel {

// Gives up to `room` bytes, and 0 only at the end.
using Reader = std::function<size_t(uint8_t* data, size_t room)>;
using Writer = std::function<void(ByteView bytes)>;

struct Source {
  // Opens the file. Reading fails if it changes meanwhile.
  Source(const std::filesystem::path& path);
  Source(const std::string& path) : Source(std::filesystem::path(path)) {}
  Source(const char* path) : Source(std::filesystem::path(path)) {}
  Source(std::istream& stream);
  Source(Reader read, std::string name, std::function<void()> cancel = {})
      : read(std::move(read)), name(std::move(name)), cancel(std::move(cancel)) {}

  Reader read;
  std::string name;              // for messages
  std::function<void()> cancel;  // ends a read that waits, from another thread; may be empty
};

struct Destination {
  // The file appears whole or not at all.
  Destination(std::filesystem::path path, bool overwrite = false)
      : path(std::move(path)), overwrite(overwrite) {}
  Destination(const std::string& path) : path(path) {}
  Destination(const char* path) : path(path) {}
  Destination(std::ostream& stream);
  explicit Destination(Writer write) : write(std::move(write)) {}

  std::filesystem::path path;
  bool overwrite = false;
  Writer write;  // in place of the path
};

}  // namespace pqaccel
