#pragma once

#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

using GeneratorKey = Registers<Beat, 4>;

// One word from each of `Count` keystreams.
template <unsigned Count>
struct Words {
  Beat word[Count];

  PQ_INLINE Beat& operator[](unsigned index) { return word[index]; }
  PQ_INLINE Beat operator[](unsigned index) const { return word[index]; }
};

}  // namespace kernel
}  // namespace pqaccel
