#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/device/target.hpp"
#include "host/device/xclbin_file.hpp"

namespace pqaccel::device {

// An xclbin that is sound and suits this program and target. A fault in it is an InputError if the
// user named the file, and a DeviceError if it is the default one.
class Image {
 public:
  // An empty `named_path` selects the family's default file.
  Image(const Target& target, std::string_view family, const std::string& named_path);

  const std::string& path() const { return path_; }
  const std::string& uuid() const { return uuid_; }
  ByteView bytes() const { return bytes_; }
  void release_bytes() { bytes_ = Bytes(); }

  // Kernel names have no interface version here.
  std::vector<std::string> kernels() const;
  const std::vector<ComputeUnit>& units_of(std::string_view kernel) const;
  size_t unit_count() const;

  // `problem` continues a sentence that starts with the file's name.
  [[noreturn]] void reject(const std::string& problem) const;

 private:
  void add_unit(const ComputeUnit& unit);

  const Target& target_;
  bool named_;
  std::string path_;
  Bytes bytes_;
  std::string uuid_;
  std::map<std::string, std::vector<ComputeUnit>, std::less<>> units_;
};

// Where a target's default xclbins are.
std::string image_folder(const Target& target);
std::string default_image_path(const Target& target, std::string_view family);

// For messages: "build it with ...", for a default xclbin that is missing or unfit.
std::string build_advice(const Target& target);

}  // namespace pqaccel::device
