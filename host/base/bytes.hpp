// Work on byte strings.
#pragma once

#include <cstring>

#include "pqaccel/bytes.hpp"

// The linker would keep the first copy that it met, and one from code built for size or for a quick
// compile fills and moves every buffer a byte at a time.
extern template class std::vector<uint8_t, pqaccel::WipingAllocator<uint8_t>>;

namespace pqaccel {

void fill_from_os(uint8_t* data, size_t bytes);

inline void append(SecretBytes& bytes, ByteView more) {
  const size_t size = bytes.size();
  bytes.resize(size + more.size());
  if (!more.empty()) std::memcpy(bytes.data() + size, more.data(), more.size());
}

inline void assign(SecretBytes& bytes, ByteView value) {
  bytes.clear();
  append(bytes, value);
}

inline SecretBytes secret_copy(ByteView value) {
  SecretBytes bytes;
  append(bytes, value);
  return bytes;
}

// Constant-time in the contents.
bool equal(ByteView a, ByteView b);

template <typename Plain>
ByteView bytes_of(const Plain& value) {
  return {&value, sizeof value};
}

}  // namespace pqaccel
