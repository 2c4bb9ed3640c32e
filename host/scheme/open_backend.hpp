// Chooses between the CPU and the devices.
#pragma once

#include "host/run/backend.hpp"

namespace pqaccel {

// `family` and `kernel` are those of a Need.
std::unique_ptr<Backend> open_backend(const Options& options, std::string_view family,
                                      std::string_view kernel = {});

// Whether these options give the CPU whatever the need.
bool is_cpu_only(const Options& options);

// The kind of device that the options insist on; kAuto if they may give the CPU.
BackendKind demanded_device(const Options& options);

}  // namespace pqaccel
