// What the model's tests share.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <string>

#include "host/base/bytes.hpp"
#include "host/model/cpu.hpp"
#include "host/model/model.hpp"

namespace pqaccel::model::test {

template <typename Record>
using Records = std::vector<Record, WipingAllocator<Record>>;

// Runs `body` once with each vector unit that the machine has.
template <typename Body>
void on_every_unit(const Body& body) {
  for (const VectorUnit unit : available_vector_units()) {
    const ScopedVectorUnit scope(unit);
    SCOPED_TRACE(std::string(name_of(unit)));
    body();
  }
}

inline Bytes random_bytes(size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  Bytes bytes(count);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

inline std::string hex(ByteView bytes) {
  std::string text;
  for (const uint8_t byte : bytes) {
    for (const int digit : {byte >> 4, byte & 15}) text += "0123456789abcdef"[digit];
  }
  return text;
}

// Maps `count` items to `out_count` values of Out. The output starts dirty, so that a byte left
// unwritten shows, and ends in a guard, so that one written past the end does.
template <typename Out>
Records<Out> run(const RecordFunction& function, const void* in, size_t count, size_t out_count) {
  Records<Out> out(out_count + 1);
  std::memset(out.data(), 0xa5, out.size() * sizeof(Out));
  function(static_cast<const uint8_t*>(in), reinterpret_cast<uint8_t*>(out.data()), count);
  EXPECT_EQ(hex(bytes_of(out.back())), hex(Bytes(sizeof(Out), 0xa5)));
  out.pop_back();
  return out;
}

template <typename Out, typename In>
Records<Out> run(const RecordFunction& function, const Records<In>& in) {
  return run<Out>(function, in.data(), in.size(), in.size());
}

}  // namespace pqaccel::model::test
