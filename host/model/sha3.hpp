#pragma once

#include <initializer_list>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "kernels/interface/sha3_layout.hpp"

namespace pqaccel::model {

RecordFunction sha3(const layout::Sha3Shared& shared);

// SHAKE256 of the parts, joined.
void shake256(std::initializer_list<ByteView> parts, uint8_t* out, size_t out_bytes);

// SHAKE256 of each of `count` adjacent inputs of one length, one per vector lane.
void shake256_each(const uint8_t* in, size_t in_bytes, uint8_t* out, size_t out_bytes,
                   size_t count);

}  // namespace pqaccel::model
