// An item is one product modulo 12289: all that differs between butterflies of different reducers.
#include "generated/ring_lwe_types.hpp"
#include "kernels/arith/ntt_ring.hpp"

namespace pqaccel {
namespace kernel {

template <template <uint32_t> class Reducer>
void multiply_residues(Stream<uint32_t>& operands, Stream<uint16_t>& products, uint32_t count) {
  using Ring = NttRing<RingLwe512::kQ, RingLwe512::kN, RingLwe512::kPsi, 9, Reducer>;
  PQ_LOOP(multiply_residues)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_PIPELINE;
    const uint32_t pair = operands.read();
    products.write(Ring::multiply(pair & 0xffff, pair >> 16));
  }
}

}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

constexpr uint64_t kQ = RingLwe512::kQ;

// Gives each pair to `encode`. The first is the greatest.
template <typename Encode>
static Beats from_pairs(const Run& run, Encode encode) {
  bench::Random random(run.secret);
  Beats beats{encode(kQ - 1, kQ - 1)};
  while (beats.size() < run.count) {
    const uint64_t x = random() % kQ;
    beats.push_back(encode(x, random() % kQ));
  }
  return beats;
}

void write_inputs(const Run& run) {
  write_stream("operands", from_pairs(run, [](uint64_t x, uint64_t y) { return x | y << 16; }));
  write_stream("scaled_operands", from_pairs(run, [](uint64_t x, uint64_t y) {
                 return x | (y << RingLwe512::kQBits) % kQ << 16;
               }));
}

bool outputs_match_model(const Run& run) {
  return read_stream("products") ==
         from_pairs(run, [](uint64_t x, uint64_t y) { return x * y % kQ; });
}

}  // namespace pqaccel::rtl
#endif
