#pragma once

#include <atomic>
#include <memory>

namespace pqaccel {

// A value that is made at first use. Threads that race each make one, and all take the first. There
// is no lock, so a forked child never waits.
template <typename T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  // `make` gives a unique_ptr.
  template <typename Make>
  const T& get(Make&& make) const {
    const T* value = value_.load(std::memory_order_acquire);
    if (value != nullptr) return *value;
    std::unique_ptr<const T> made = make();
    return value_.compare_exchange_strong(value, made.get()) ? *made.release() : *value;
  }

 private:
  mutable std::atomic<const T*> value_{nullptr};
};

}  // namespace pqaccel
