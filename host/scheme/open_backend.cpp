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

BackendKind automatic_backend(const Options& options, const Need& need) {
  if (demanded_device(options) != BackendKind::kAuto) return BackendKind::kFpga;
  if (!device::card_present()) return BackendKind::kCpu;
  const std::string missing = device::missing_for_card(need);
  if (missing.empty()) return BackendKind::kFpga;
  static std::atomic<bool> said{false};
  warn_once(options, said, "using the CPU and not the card, since " + missing);
  return BackendKind::kCpu;
}

}  // namespace

// Whoever names a card or an xclbin is never given the CPU in its place.
BackendKind demanded_device(const Options& options) {
  if (options.backend == BackendKind::kCpu) return BackendKind::kAuto;
  if (options.backend != BackendKind::kAuto) return options.backend;
  const bool named = names_devices(options) || (!options.xclbin.empty() && device::card_present());
  return named ? BackendKind::kFpga : BackendKind::kAuto;
}

bool is_cpu_only(const Options& options) {
  return options.backend == BackendKind::kCpu ||
         (demanded_device(options) == BackendKind::kAuto && !device::card_present());
}

std::unique_ptr<Backend> open_backend(const Options& options, std::string_view family,
                                      std::string_view kernel) {
  const Need need{family, kernel};
  const timeline::Span span("open");
  Options chosen = options;
  if (chosen.backend == BackendKind::kAuto) chosen.backend = automatic_backend(options, need);
  if (chosen.backend != BackendKind::kCpu) return device::open_device_backend(chosen, need);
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
