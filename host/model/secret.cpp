#include "host/model/secret.hpp"

#include <cstring>
#include <new>

namespace pqaccel::model {
namespace {

constexpr std::align_val_t kScratchAlignment{64};

// memset, kept by a barrier: several times faster than OpenSSL's wipe, which one item would feel.
void zero(void* data, size_t bytes) {
  std::memset(data, 0, bytes);
  asm volatile("" : : "r"(data) : "memory");
}

}  // namespace

// Weak, so that the constant-time test can replace it and still run the shipped object code.
[[gnu::weak]] void declassify(const void* /*data*/, size_t /*bytes*/) {}

[[gnu::noinline]] void wipe_stack() {
  char below[8192];
  zero(below, sizeof below);
}

void* allocate_scratch(size_t bytes) { return ::operator new(bytes, kScratchAlignment); }

void wipe_and_free_scratch(void* scratch, size_t bytes) {
  zero(scratch, bytes);
  ::operator delete(scratch, kScratchAlignment);
}

}  // namespace pqaccel::model
