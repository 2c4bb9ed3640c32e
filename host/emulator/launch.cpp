#include "host/emulator/launch.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/interface/launch.hpp"

namespace pqaccel::emulator {
namespace {

constexpr const char* kBufferNames[kBufferArguments] = {"shared", "in", "out"};

// Remembers device memory that a kernel must leave alone. It may hold earlier results.
class Guard {
 public:
  explicit Guard(const uint8_t* memory) : memory_(memory) {
    std::memcpy(copy_, memory, kGuardBytes);
  }
  ~Guard() { explicit_bzero(copy_, kGuardBytes); }

  bool intact() const { return std::memcmp(copy_, memory_, kGuardBytes) == 0; }

 private:
  const uint8_t* memory_;
  uint8_t copy_[kGuardBytes];
};

}  // namespace

Arguments decode_arguments(const UnitDesign& unit, const uint8_t* registers, size_t bytes) {
  Arguments arguments{};
  for (unsigned i = 0; i < kArguments; ++i) {
    const size_t size = i < kBufferArguments ? sizeof(uint64_t) : sizeof(uint32_t);
    if (unit.offsets[i] > bytes || size > bytes - unit.offsets[i]) {
      throw Fault("the command is too short for the kernel's arguments");
    }
    std::memcpy(&arguments[i], registers + unit.offsets[i], size);
  }
  return arguments;
}

Launch::Launch(const UnitDesign& unit, Memory& memory, const Arguments& arguments)
    : arguments_(arguments) {
  for (const Argument argument : {kShared, kIn, kOut}) bind(unit, memory, argument);
  shared_is_new_ = buffers_[kShared]->fresh_upload.exchange(false);
}

size_t Launch::offset(Argument argument) const {
  return arguments_[argument] - buffers_[argument]->address;
}

size_t Launch::bytes(Argument argument) const {
  const size_t receipt = argument == kOut ? sizeof(layout::Receipt) : 0;
  return arguments_[kSharedWords + argument] * layout::kWordBytes + receipt;
}

void Launch::bind(const UnitDesign& unit, Memory& memory, Argument argument) {
  const auto refuse = [&](const std::string& problem) {
    throw Fault(std::string("buffer `") + kBufferNames[argument] + "` " + problem);
  };
  buffers_[argument] = memory.find(arguments_[argument]);
  if (!buffers_[argument]) refuse("is not in device memory");
  const Buffer& buffer = *buffers_[argument];
  const size_t start = offset(argument);

  const std::vector<unsigned>& banks = unit.banks[argument];
  if (std::find(banks.begin(), banks.end(), buffer.bank) == banks.end()) {
    refuse("is in bank " + std::to_string(buffer.bank) + ", which the unit is not connected to");
  }
  if (start % layout::kWordBytes != 0) refuse("does not start on a 64-byte word");
  if (bytes(argument) > buffer.size - start) {
    refuse("holds " + std::to_string(buffer.size - start) + " bytes, and the launch needs " +
           std::to_string(bytes(argument)));
  }
  if (argument == kOut) {
    if (buffer.unread_results) refuse("holds results that were never synced from the device");
  } else if (std::memcmp(buffer.host() + start, buffer.device() + start, bytes(argument)) != 0) {
    refuse("was not synced to the device");
  }
}

void Launch::run(KernelTop* top) {
  const auto pointer = [&](Argument buffer) { return buffers_[buffer]->device() + offset(buffer); };
  const auto scalar = [&](Argument argument) {
    return static_cast<uint32_t>(arguments_[argument]);
  };
  const Guard before(pointer(kOut) - kGuardBytes);
  const Guard after(pointer(kOut) + bytes(kOut));
  top(pointer(kShared), pointer(kIn), pointer(kOut), scalar(kSharedWords), scalar(kInWords),
      scalar(kOutWords), scalar(kCount), scalar(kTicket));
  if (!before.intact()) throw Fault("it wrote before the start of buffer `out`");
  if (!after.intact()) throw Fault("it wrote past the end of buffer `out`");
  buffers_[kOut]->unread_results = true;
}

}  // namespace pqaccel::emulator
