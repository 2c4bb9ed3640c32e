// Reads an xclbin with XRT's own parser, so that emulation checks the driver's reading of it.
#pragma once

#include <xclbin.h>

#include "host/emulator/design.hpp"

namespace pqaccel::emulator {

// Both throw std::exception.
Design read_design(const axlf* xclbin);
std::string_view bitstream_of(const axlf* xclbin);

std::string uuid_text(const xuid_t uuid);

}  // namespace pqaccel::emulator
