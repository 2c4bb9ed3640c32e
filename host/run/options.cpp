#include "host/run/options.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/model/cpu.hpp"
#include "host/run/backend.hpp"

namespace pqaccel {

std::vector<std::string_view> backend_names() {
  std::vector<std::string_view> names;
  for (int kind = 0; kind <= static_cast<int>(BackendKind::kCpu); ++kind) {
    names.push_back(name_of(static_cast<BackendKind>(kind)));
  }
  return names;
}

std::vector<std::string_view> api_names() { return {"xrt", "opencl"}; }

BackendKind backend_named(std::string_view name) {
  return static_cast<BackendKind>(choose("backend", name, backend_names()));
}

HostApi api_named(std::string_view name) {
  return static_cast<HostApi>(choose("API", name, api_names()));
}

void check_options(const Options& options) {
  const std::vector<unsigned>& devices = options.devices;
  if (devices.empty()) throw InputError("the list of devices is empty");
  for (const unsigned device : devices) {
    if (device > kMaxDevice) throw InputError(join("a device's index is at most ", kMaxDevice));
    if (std::count(devices.begin(), devices.end(), device) > 1) {
      throw InputError(join("the list of devices names device ", device, " twice"));
    }
  }
  if (options.threads > kMaxThreads) {
    throw InputError(join("there can be at most ", kMaxThreads, " threads"));
  }
  if (!(options.timeout_seconds >= 0 && options.timeout_seconds <= kMaxTimeoutSeconds)) {
    throw InputError("a timeout is in seconds, above 0 and up to 1e6");
  }
  model::vector_unit();
}

}  // namespace pqaccel
