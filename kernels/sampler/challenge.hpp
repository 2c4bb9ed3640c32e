// The hash-to-challenge encoder of docs/ring-tesla.md: exactly `Weight` terms +-x^k, placed by a
// shuffle that tracks only the non-zero coefficients. Its time does not depend on the hash.
#pragma once

#include "kernels/interface/polymul_layout.hpp"
#include "kernels/io/bit_packing.hpp"
#include "kernels/prng/hash_buffer.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned N, unsigned Weight>
class Challenge {
  static_assert(N == 512 && Weight <= 24, "one block of SHAKE256 must suffice");

 public:
  // `hash` starts with the 32-byte commitment, and is overwritten.
  template <unsigned Capacity>
  PQ_INLINE void encode(HashBuffer<Capacity>& hash) {
    hash.shake256(32, kShake256RateBeats);
    signs_ = low_half(hash[0]);
    degrees_.fill(0);
    unsigned free_degree = N - Weight;
    PQ_LOOP(place_terms)
    for (unsigned word = 2; word < 4 * kShake256RateBeats; ++word) {
      PQ_PIPELINE;
      const unsigned drawn = (hash[word / 4] >> (16 * (word % 4))) % N;
      const bool accepted = free_degree < N && drawn <= free_degree;
      PQ_UNROLLED for (unsigned i = 0; i < Weight; ++i) {
        const unsigned degree = degrees_[i];
        const unsigned moved = degree == drawn ? free_degree : degree;
        degrees_[i] = !accepted ? degree : N - Weight + i == free_degree ? drawn : moved;
      }
      free_degree += accepted ? 1 : 0;
    }
  }

  PQ_INLINE uint16_t term(unsigned index) const {
    const unsigned degree = degrees_.get(index);
    return degree | ((signs_ >> index) % 2 != 0 ? layout::kNegativeTerm : 0);
  }

 private:
  Registers<Uint<log2_ceil(N)>, Weight> degrees_;
  uint32_t signs_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
