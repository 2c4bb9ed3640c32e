// Samples drawn into the caller's memory, from rows in the caller's memory.
#pragma once

#include "host/sampler/draw.hpp"

namespace pqaccel {

// Draws `rows` rows into `samples`. The arrays are those that the stream's request announced.
void draw_into(Backend& backend, const SampleStream& stream, const RowArrays& arrays, size_t rows,
               int32_t* samples);

}  // namespace pqaccel
