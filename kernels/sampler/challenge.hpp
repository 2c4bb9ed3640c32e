// The hash-to-challenge encoder of docs/ring-tesla.md: exactly `Weight` terms +-x^k, placed by a
// shuffle that tracks only the non-zero coefficients. Its time does not depend on the hash.
#pragma once

#include "kernels/interface/polymul_layout.hpp"
#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned N, unsigned Weight>
class Challenge {
  static_assert(N == 512 && Weight <= 24, "one block of SHAKE256 must suffice");

 public:
  // From its beat `first` on, `hash` holds the first block of SHAKE256 of the commitment.
  template <typename Beats>
  PQ_INLINE void encode(const Beats& hash, unsigned first) {
    signs_ = low_half(hash[first]);
    degrees_.fill(0);
    unsigned free_degree = N - Weight;
    PQ_LOOP(place_terms)
    for (unsigned word = 2; word != 4 * kShake256RateBeats; ++word) {
      PQ_PIPELINE_OF(1, 5);
      const unsigned drawn = (hash[first + word / 4] >> (16 * (word % 4))) % N;
      free_degree = once_known(drawn, free_degree);
      const bool accepted = all_of(free_degree < N, drawn <= free_degree);
      PQ_UNROLLED for (unsigned i = 0; i < Weight; ++i) {
        const unsigned degree = once_known<unsigned>(drawn, degrees_[i]);
        const unsigned moved = degree == drawn ? free_degree : degree;
        const unsigned placed = N - Weight + i == free_degree ? drawn : moved;
        degrees_[i] = accepted ? placed : degree;
      }
      free_degree += accepted ? 1 : 0;
    }
  }

  PQ_INLINE uint16_t term(unsigned index) const {
    const unsigned degree = degrees_.get(index);
    return degree | ((signs_ >> index) % 2 != 0 ? layout::kNegativeTerm : 0);
  }

  // The same term as a power of x, below 2N. `index` is a constant.
  PQ_INLINE unsigned exponent(unsigned index) const {
    const unsigned degree = degrees_[index];
    return degree + (signs_ >> index) % 2 * N;
  }

 private:
  Registers<Uint<log2_ceil(N)>, Weight> degrees_;
  uint32_t signs_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
