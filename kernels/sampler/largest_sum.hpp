// The sum of the `Count` largest values seen, at one value a cycle.
#pragma once

#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Count, unsigned Bits>
class LargestSum {
 public:
  PQ_INLINE LargestSum() { largest_.fill(0); }

  PQ_INLINE void add(unsigned value) {
    const unsigned least = largest_[Count - 1];
    sum_ += larger(value, least) - least;
    PQ_UNROLLED for (unsigned i = Count - 1; i > 0; --i) {
      largest_[i] = larger(largest_[i], smaller(largest_[i - 1], value));
    }
    largest_[0] = larger(largest_[0], value);
  }

  PQ_INLINE unsigned sum() const { return sum_; }

 private:
  Registers<Uint<Bits>, Count> largest_;  // falling
  unsigned sum_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
