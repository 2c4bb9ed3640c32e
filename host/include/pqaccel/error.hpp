#pragma once

#include <stdexcept>

namespace pqaccel {

// Every message names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Bad usage or input, or a file that cannot be read or written. The command exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// A device failure, or a result that differs from the model. The command exits with 3.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace pqaccel
