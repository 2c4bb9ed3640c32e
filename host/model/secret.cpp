#include "host/model/secret.hpp"

#include <cstring>
#include <new>
#include <utility>

namespace pqaccel::model {
namespace {

constexpr std::align_val_t kScratchAlignment{64};

// memset, kept by a barrier: several times faster than OpenSSL's wipe, which one item would feel.
void zero(void* data, size_t bytes) {
  std::memset(data, 0, bytes);
  asm volatile("" : : "r"(data) : "memory");
}

// A thread keeps its last few blocks of scratch, wiped, for the next call of the same shape.
// Otherwise the C library may give their pages back after each small batch, and fault them in
// again.
struct Spares {
#if defined(__SANITIZE_ADDRESS__)
  static constexpr size_t kMostBytes = 0;
#else
  static constexpr size_t kMostBytes = size_t{256} << 10;
#endif
  static constexpr size_t kSlots = 8;

  struct {
    void* data;
    size_t bytes;
  } slots[kSlots];
  size_t next_evicted;
  bool closed;  // the thread is ending
};

thread_local Spares spares;

struct SparesOwner {
  ~SparesOwner() {
    for (const auto& slot : spares.slots) ::operator delete(slot.data, kScratchAlignment);
    spares = {{}, 0, true};
  }
};

}  // namespace

// Weak, so that the constant-time test can replace it and still run the shipped object code.
[[gnu::weak]] void declassify(const void* /*data*/, size_t /*bytes*/) {}

[[gnu::noinline]] void wipe_stack() {
  char below[8192];
  zero(below, sizeof below);
}

void* allocate_scratch(size_t bytes) {
  for (auto& slot : spares.slots) {
    if (slot.data != nullptr && slot.bytes == bytes) return std::exchange(slot.data, nullptr);
  }
  return ::operator new(bytes, kScratchAlignment);
}

void wipe_and_free_scratch(void* scratch, size_t bytes) {
  zero(scratch, bytes);
  Spares& own = spares;
  if (bytes <= Spares::kMostBytes && !own.closed) {
    thread_local const SparesOwner owner;
    size_t at = 0;
    while (at < Spares::kSlots && own.slots[at].data != nullptr) ++at;
    if (at == Spares::kSlots) at = own.next_evicted++ % Spares::kSlots;
    own.slots[at].bytes = bytes;
    std::swap(own.slots[at].data, scratch);
  }
  if (scratch != nullptr) ::operator delete(scratch, kScratchAlignment);
}

}  // namespace pqaccel::model
