// Fields of 1 to 31 bits, lowest field and lowest bit first, in constant time.
// `count` is a multiple of 64.
#pragma once

#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// unpack_bits may read, and ignores, this many bytes past its last field.
constexpr size_t kUnpackSlack = 64;

// Each field is below 2^bits.
void pack_bits(const uint32_t* fields, size_t count, unsigned bits, uint8_t* out);

void unpack_bits(const uint8_t* in, size_t count, unsigned bits, uint32_t* fields);

}  // namespace pqaccel::model::PQACCEL_UNIT
