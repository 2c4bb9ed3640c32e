// An exception as a message and an exit status.
#pragma once

#include <new>

#include "host/cli/command.hpp"

namespace pqaccel::cli {

inline std::string cause_of(const std::exception& failure) {
  const bool no_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  return no_memory ? "out of memory; try fewer --threads" : failure.what();
}

inline Exit exit_for(const std::exception& failure) {
  if (dynamic_cast<const DecryptionFailure*>(&failure) != nullptr) return Exit::kNegative;
  const bool bad_input = dynamic_cast<const InputError*>(&failure) != nullptr;
  return bad_input ? Exit::kBadInput : Exit::kDeviceFailure;
}

}  // namespace pqaccel::cli
