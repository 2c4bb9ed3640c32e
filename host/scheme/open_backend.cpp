#include "host/scheme/open_backend.hpp"

#include <atomic>

#include "host/base/spelling.hpp"
#include "host/device/device_backend.hpp"
#include "host/model/cpu.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/run/options.hpp"

namespace pqaccel {
namespace {

void warn_once(const Options& options, std::atomic<bool>& said, const std::string& warning) {
  if (said) return;
  warn(options, "warning: " + warning);
  said = true;
}

bool names_devices(const Options& options) { return options.devices != Options().devices; }

// Whoever names a card or an xclbin is never given the CPU in its place.
BackendKind automatic_backend(const Options& options, std::string_view family) {
  if (names_devices(options)) return BackendKind::kFpga;
  if (!device::card_present()) return BackendKind::kCpu;
  if (!options.xclbin.empty()) return BackendKind::kFpga;
  const std::string missing = device::missing_for_card(family);
  if (missing.empty()) return BackendKind::kFpga;
  static std::atomic<bool> said{false};
  warn_once(options, said, "using the CPU and not the card, since " + missing);
  return BackendKind::kCpu;
}

}  // namespace

std::unique_ptr<Backend> open_backend(const Options& options, std::string_view family) {
  const timeline::Span span("open");
  Options chosen = options;
  if (chosen.backend == BackendKind::kAuto) chosen.backend = automatic_backend(options, family);
  if (chosen.backend != BackendKind::kCpu) return device::open_device_backend(chosen, family);
  if (!options.xclbin.empty()) {
    throw InputError(join("the cpu backend cannot use ", spelled("--xclbin"), "; add ",
                          spelled("--backend"), " fpga, hw_emu or sw_emu"));
  }
  if (names_devices(options)) {
    throw InputError(join("the cpu backend has no devices to choose; use ", spelled("--backend"),
                          " fpga, hw_emu or sw_emu"));
  }
  if (options.check && model::active_vector_unit() == model::VectorUnit::kPortable) {
    static std::atomic<bool> said{false};
    warn_once(options, said,
              "the cpu runs the portable path, so the check can only run the same code twice");
  }
  return open_cpu_backend(options.threads, options.check);
}

}  // namespace pqaccel
