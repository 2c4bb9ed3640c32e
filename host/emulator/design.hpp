// What an xclbin tells the emulator, free of XRT's types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pqaccel::emulator {

// The arguments of every kernel, as kernels/interface/launch.hpp orders them.
enum Argument : unsigned {
  kShared,
  kIn,
  kOut,
  kSharedWords,
  kInWords,
  kOutWords,
  kCount,
  kTicket,
  kArguments
};
constexpr unsigned kBufferArguments = 3;

using Arguments = std::array<uint64_t, kArguments>;

struct BankDesign {
  uint64_t base = 0;
  uint64_t bytes = 0;
};

struct UnitDesign {
  std::string kernel;
  std::string instance;
  std::array<size_t, kArguments> offsets{};                   // in its registers
  std::array<std::vector<unsigned>, kBufferArguments> banks;  // that each buffer may lie in
};

struct Design {
  std::string uuid;
  std::vector<BankDesign> banks;
  std::vector<UnitDesign> units;  // in the order of a command's mask
};

// Something that a card would refuse or get wrong. The text reaches the user.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pqaccel::emulator
