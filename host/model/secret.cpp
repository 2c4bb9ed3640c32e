#include "host/model/secret.hpp"

#include <cstdint>
#include <cstring>
#include <new>

namespace pqaccel::model {
namespace {

constexpr size_t kScratchAlignment = 64;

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

// The C library's aligned allocation splits and frees chunks, which one item would feel. So this
// aligns by hand, and notes in the byte before the scratch how far it moved.
void* allocate_scratch(size_t bytes) {
  auto* block = static_cast<uint8_t*>(::operator new(bytes + kScratchAlignment));
  const size_t moved = kScratchAlignment - reinterpret_cast<uintptr_t>(block) % kScratchAlignment;
  block[moved - 1] = static_cast<uint8_t>(moved);
  return block + moved;
}

void wipe_and_free_scratch(void* scratch, size_t bytes) {
  zero(scratch, bytes);
  auto* first = static_cast<uint8_t*>(scratch);
  ::operator delete(first - first[-1]);
}

}  // namespace pqaccel::model
