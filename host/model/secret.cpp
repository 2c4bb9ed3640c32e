#include "host/model/secret.hpp"

#include <cstring>

namespace pqaccel::model {

// Weak, so that the constant-time test can replace it and still run the shipped object code.
[[gnu::weak]] void declassify(const void* /*data*/, size_t /*bytes*/) {}

[[gnu::noinline]] void wipe_stack() {
  char below[8192];
  std::memset(below, 0, sizeof below);
  asm volatile("" : : "r"(below) : "memory");
}

}  // namespace pqaccel::model
