#include "host/run/backend.hpp"

namespace pqaccel {

std::string_view name_of(BackendKind kind) {
  constexpr std::string_view kNames[] = {"auto", "fpga", "hw_emu", "sw_emu", "cpu"};
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace pqaccel
