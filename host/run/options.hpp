// The names of Options' choices, and the way to its warning handler.
#pragma once

#include <cstdio>

#include "pqaccel/options.hpp"

namespace pqaccel {

// In the order of their enumerations.
std::vector<std::string_view> backend_names();
std::vector<std::string_view> api_names();

inline void warn(const Options& options, const std::string& message) {
  if (options.on_warning) return options.on_warning(message);
  std::fprintf(stderr, "pqaccel: %s\n", message.c_str());
}

}  // namespace pqaccel
