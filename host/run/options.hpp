// The names and limits of Options, for the command line, C++ and Python alike.
#pragma once

#include <string_view>

#include "pqaccel/options.hpp"

namespace pqaccel {

constexpr unsigned kMaxThreads = 1024, kMaxDevice = 255;
constexpr double kMaxTimeoutSeconds = 1e6;

// In the order of their enumerations.
std::vector<std::string_view> backend_names();
std::vector<std::string_view> api_names();

// In any letter case. An unknown name is an InputError.
BackendKind backend_named(std::string_view name);
HostApi api_named(std::string_view name);

// Throws an InputError for options outside those limits, or for a bad PQACCEL_SIMD.
void check_options(const Options& options);

void warn(const Options& options, const std::string& message);

}  // namespace pqaccel
