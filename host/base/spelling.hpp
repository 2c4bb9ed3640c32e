// A message names an option as the program that shows it does.
#pragma once

#include <algorithm>
#include <string>

namespace pqaccel {

// The command sets it before anything else.
inline bool options_are_flags = false;

// "--sigma-min" for the command. For the libraries it is `name`, or by default "sigma_min".
inline std::string spelled(std::string_view flag, std::string_view name = {}) {
  if (options_are_flags) return std::string(flag);
  std::string argument(name.empty() ? flag.substr(2) : name);
  if (name.empty()) std::replace(argument.begin(), argument.end(), '-', '_');
  return argument;
}

}  // namespace pqaccel
