#include "host/run/backend.hpp"

namespace pqaccel {

std::string kernel_for_any_set(std::string_view kernel) {
  const size_t operation = kernel.rfind('_');
  if (operation == std::string_view::npos) return std::string(kernel);
  const size_t set = kernel.substr(0, operation).find_last_not_of("0123456789");
  if (set == std::string_view::npos || kernel[set] != '_') return std::string(kernel);
  return std::string(kernel.substr(0, set)).append(kernel.substr(operation));
}

bool serves(std::string_view built, std::string_view wanted) {
  return built == wanted || built == kernel_for_any_set(wanted);
}

std::string_view name_of(BackendKind kind) {
  constexpr std::string_view kNames[] = {"auto", "fpga", "hw_emu", "sw_emu", "cpu"};
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace pqaccel
