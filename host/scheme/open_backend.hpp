// Chooses between the CPU and the devices.
#pragma once

#include "host/run/backend.hpp"

namespace pqaccel {

// `family` names the xclbin: "tesla", for example.
std::unique_ptr<Backend> open_backend(const Options& options, std::string_view family);

}  // namespace pqaccel
