// Reads the xclbin container without XRT, which crashes on a file that is empty or cut short.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "host/base/bytes.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel::device {

// Card images are under 200 MiB.
constexpr size_t kMaxXclbinBytes = size_t{1} << 30;

// Its text continues a sentence that starts with the file's name: "is empty".
class BadXclbin : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ComputeUnit {
  std::string kernel;  // with its interface version
  std::string instance;
  size_t bank_share = 0;  // bytes of its tightest bank, divided among the units that use that bank

  std::string xrt_name() const { return kernel + ":{" + instance + "}"; }
};

struct XclbinContents {
  BackendKind target = BackendKind::kSwEmu;
  std::string uuid;  // 16 raw bytes
  std::vector<ComputeUnit> units;
};

// These throw BadXclbin. A file that parses has every section and table within its bounds.
Bytes read_xclbin(const std::string& path);
XclbinContents parse_xclbin(ByteView file);

// The two in one, without reading the bitstream.
XclbinContents inspect_xclbin(const std::string& path);

}  // namespace pqaccel::device
