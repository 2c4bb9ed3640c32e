#pragma once

// Later releases moved this header, and warn of its old place.
#if __has_include(<xrt/experimental/xrt_ini.h>)
#include <xrt/experimental/xrt_ini.h>
#else
#include <experimental/xrt_ini.h>
#endif

#include <cstdlib>
#include <exception>

namespace pqaccel::device {

// Someone who names an xrt.ini is debugging, and keeps XRT's messages.
inline void silence_xrt() {
  if (std::getenv("XRT_INI_PATH") != nullptr) return;
  try {
    xrt::ini::set("Runtime.runtime_log", "null");
    xrt::ini::set("Emulation.print_infos_in_console", "false");  // hw_emu's, to standard output
  } catch (const std::exception&) {
    // XRT fixes the setting at its first message, and the program has used XRT before.
  }
}

}  // namespace pqaccel::device
