#include "host/fuzz/targets.hpp"

#include "host/base/text.hpp"
#include "host/device/xclbin_file.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::fuzz {
namespace {

void xclbin(ByteView file) {
  try {
    for (const device::ComputeUnit& unit : device::parse_xclbin(file).units) {
      require(printable(unit.xrt_name()) == unit.xrt_name(), "a unit's name is printable");
    }
  } catch (const device::BadXclbin& problem) {
    throw InputError(problem.what());
  }
}

}  // namespace

const std::vector<Target>& targets() {
  static const std::vector<Target> all = {{"lines", lines},
                                          {"number", number},
                                          {"polynomial", polynomial},
                                          {"samples", samples},
                                          {"json", json},
                                          {"batch", batch},
                                          {"key", key},
                                          {"signature", signature},
                                          {"sealed", sealed},
                                          {"vectors", vectors},
                                          {"xclbin", xclbin},
                                          {"provider-key", provider_key},
                                          {"provider-share", provider_share}};
  return all;
}

void check(const Target& target, ByteView file) {
  constexpr size_t kMaxMessageBytes = 1000;
  try {
    target.read(file);
  } catch (const InputError& error) {
    const std::string message = error.what();
    require(!message.empty() && message.size() <= kMaxMessageBytes, "a refusal is short");
    require(printable(message) == message, "a refusal is one line of printable text");
  }
}

}  // namespace pqaccel::fuzz
