#pragma once

#include "host/emulator/launch.hpp"

namespace pqaccel::emulator {

// The top of each of the design's units, out of the shared object in its xclbin's BITSTREAM
// section. An object is loaded once for each UUID, and stays. Throws Fault.
std::vector<KernelTop*> load_kernels(const Design& design, std::string_view shared_object);

}  // namespace pqaccel::emulator
