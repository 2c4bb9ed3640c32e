// Byte strings, views of them, and storage that is wiped when it is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace pqaccel {

// Zeroes memory in a way that the compiler cannot drop.
void wipe(void* data, size_t bytes);

template <typename T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <typename U>
  WipingAllocator(const WipingAllocator<U>& /*other*/) {}

  // Aligned for the widest vector and for a kernel's 64-byte words.
  T* allocate(size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{64}));
  }
  void deallocate(T* data, size_t count) {
    wipe(data, count * sizeof(T));
    ::operator delete(data, std::align_val_t{64});
  }
  friend bool operator==(WipingAllocator /*a*/, WipingAllocator /*b*/) { return true; }
  friend bool operator!=(WipingAllocator /*a*/, WipingAllocator /*b*/) { return false; }
};

using Bytes = std::vector<uint8_t>;
using SecretBytes = std::vector<uint8_t, WipingAllocator<uint8_t>>;

// A plain struct that starts as zero and is wiped when it goes out of scope.
template <typename Plain>
struct Wiped : Plain {
  Wiped() : Plain{} {}
  Wiped(const Wiped&) = default;
  Wiped& operator=(const Wiped&) = default;
  ~Wiped() { wipe(static_cast<Plain*>(this), sizeof(Plain)); }
};

class ByteView {
 public:
  ByteView() = default;
  ByteView(const void* data, size_t size) : data_(static_cast<const uint8_t*>(data)), size_(size) {}
  template <typename Container,
            typename = std::enable_if_t<sizeof(*std::data(std::declval<const Container&>())) == 1>>
  ByteView(const Container& bytes) : ByteView(std::data(bytes), std::size(bytes)) {}

  const uint8_t* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const uint8_t* begin() const { return data_; }
  const uint8_t* end() const { return data_ + size_; }
  uint8_t operator[](size_t index) const { return data_[index]; }

  // offset + size must not pass the end.
  ByteView slice(size_t offset, size_t size) const { return {data_ + offset, size}; }
  std::string_view text() const { return {reinterpret_cast<const char*>(data_), size_}; }

 private:
  const uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace pqaccel
