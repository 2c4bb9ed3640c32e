#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/device/target.hpp"
#include "host/device/xclbin_file.hpp"

namespace pqaccel::device {

// An xclbin that is sound and suits this program and target. A fault in it is an InputError if the
// user named the file, and a DeviceError if the driver chose it.
class Image {
 public:
  enum Reading { kWhole, kTablesOnly };  // the second is quick, and leaves bytes() empty

  Image(const Target& target, std::string path, bool named, Reading reading = kWhole);

  const std::string& path() const { return path_; }
  const std::string& uuid() const { return uuid_; }  // in hex
  ByteView bytes() const { return bytes_; }
  void release_bytes() { bytes_ = Bytes(); }

  // Kernel names have no interface version here.
  std::vector<std::string> kernels() const;
  size_t unit_count() const { return unit_count_; }

  // All that serve the kernel's jobs. If there are none, the first gives null and the second
  // throws.
  const std::vector<ComputeUnit>* find_units(std::string_view kernel) const;
  const std::vector<ComputeUnit>& units_of(std::string_view kernel) const;

  // `problem` continues a sentence that starts with the file's name.
  [[noreturn]] void reject(const std::string& problem) const;

 private:
  void add_unit(const ComputeUnit& unit);

  const Target& target_;
  bool named_;
  std::string path_;
  Bytes bytes_;
  std::string uuid_;
  size_t unit_count_ = 0;
  std::map<std::string, std::vector<ComputeUnit>, std::less<>> units_;
};

// For messages: "build it with ...", for a default xclbin that is missing or unfit.
std::string build_advice(const Target& target);

}  // namespace pqaccel::device
