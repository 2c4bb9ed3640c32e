#include "kernels/io/bit_packing.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>

namespace pqaccel::kernel {
namespace {

using Fields = std::array<uint64_t, 64>;

template <unsigned Bits>
void check_packing(Fields fields) {
  std::array<Beat, 1 + Bits> expected{};
  for (unsigned bit = 0; bit < 64 * Bits; ++bit) {
    expected[1 + bit / 64] |= (fields[bit / Bits] >> bit % Bits & 1) << bit % 64;
  }
  Ram<Beat, 1 + Bits, Fields> memory;
  Stream<Beat, Bits> stream("stream");
  BitPacker<Bits> to_memory;
  BitPacker<Bits> to_stream;
  for (uint64_t& field : fields) {
    field &= low_mask(Bits);
    to_memory.write(memory, 1, field);
    to_stream.write(stream, field);
  }
  for (unsigned i = 1; i <= Bits; ++i) RC_ASSERT(memory[i] == expected[i]);
  BitUnpacker<Bits> from_memory;
  BitUnpacker<Bits> from_stream;
  for (const uint64_t field : fields) {
    RC_ASSERT(from_memory.read(memory, 1) == field);
    RC_ASSERT(from_stream.read(stream) == field);
  }
}

RC_GTEST_PROP(BitPacking, PutsTheLowestBitFirstAndRoundTrips, (const Fields& fields)) {
  check_packing<1>(fields);
  check_packing<23>(fields);
  check_packing<32>(fields);
  check_packing<63>(fields);
}

}  // namespace
}  // namespace pqaccel::kernel
