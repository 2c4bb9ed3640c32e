#pragma once

#include "host/emulator/design.hpp"
#include "host/emulator/memory.hpp"

namespace pqaccel::emulator {

using KernelTop = void(const void* shared, const void* in, void* out, uint32_t shared_words,
                       uint32_t in_words, uint32_t out_words, uint32_t count, uint32_t ticket);

// Reads a unit's arguments out of the image of its registers. Throws Fault if that is too short.
Arguments decode_arguments(const UnitDesign& unit, const uint8_t* registers, size_t bytes);

// One call of a kernel. It holds its buffers, so that freeing them early harms nothing.
class Launch {
 public:
  // Throws Fault for a buffer that is absent, too small, in the wrong bank or out of sync.
  Launch(const UnitDesign& unit, Memory& memory, const Arguments& arguments);

  const Buffer& buffer(Argument argument) const { return *buffers_[argument]; }
  bool shared_is_new() const { return shared_is_new_; }

  // Throws what the kernel throws, or Fault if it writes outside its output.
  void run(KernelTop* top);

 private:
  void bind(const UnitDesign& unit, Memory& memory, Argument argument);
  size_t offset(Argument argument) const;
  size_t bytes(Argument argument) const;

  Arguments arguments_;
  std::array<std::shared_ptr<Buffer>, kBufferArguments> buffers_;
  bool shared_is_new_ = false;
};

}  // namespace pqaccel::emulator
