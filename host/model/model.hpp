// The software model: each kernel's function from input records to output records, written apart
// from the kernels. It is both the CPU backend and what --check compares a device with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace pqaccel::model {

// Maps `count` records at `in` to `count` records at `out`, both 64-byte aligned, and writes every
// output byte. It owns what it needs, wipes its secrets, and may run on several threads at once.
using RecordFunction = std::function<void(const uint8_t* in, uint8_t* out, size_t count)>;

}  // namespace pqaccel::model
