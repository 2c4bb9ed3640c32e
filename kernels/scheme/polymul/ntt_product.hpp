// The core of the `ntt` kernel, with n and q given at run time (kernels/interface/ntt_layout.hpp).
// Both operands pass through one forward NTT, so a product takes the n cycles that they take to
// arrive. A stream that feeds an NTT opens with the shape and the twiddles.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/launch.hpp"
#include "kernels/interface/ntt_layout.hpp"
#include "kernels/scheme/polymul/polymul.hpp"

namespace pqaccel {
namespace kernel {

template <NttDirection Direction>
using RuntimeNtt = Ntt<RuntimeNttRing<layout::kMaxDegree>, 1, Direction>;

constexpr unsigned kTwiddleBeats = layout::kMaxDegree / 2;

inline void parse_ntt_operands(Stream<Beat>& in, Stream<Beat>& operands, Stream<Beat>& setup,
                               uint32_t count) {
  const PolymulShape shape = read_polymul_shape(in);
  operands.write(join_halves(shape.n, shape.q));
  setup.write(join_halves(shape.n, shape.q));
  setup.write(in.read());
  skip_beats(in, kWordBeats - 1);
  copy_beats(in, operands, kTwiddleBeats);
  copy_beats(in, setup, kTwiddleBeats);
  PQ_LOOP(copy_operands)
  for (uint64_t i = 0; i < uint64_t{count} * shape.n; ++i) {
    PQ_PIPELINE;
    operands.write(in.read());
  }
  RuntimeNtt<NttDirection::kForward>::flush(operands);
}

template <NttDirection Direction, unsigned PerItem>
void transform_at_run_time(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const Beat n_and_q = in.read();
  RuntimeNtt<Direction> ntt;
  ntt.ring().load(low_half(n_and_q), high_half(n_and_q), in);
  ntt.transform(in, out, uint64_t{count} * (PerItem * low_half(n_and_q) / 2));
}

inline void multiply_spectra(Stream<Beat>& setup, Stream<Beat>& spectra, Stream<Beat>& products,
                             uint32_t count) {
  const Beat n_and_q = setup.read();
  const uint32_t scale_squared = low_half(setup.read());
  products.write(n_and_q);
  copy_beats(setup, products, kTwiddleBeats);
  RuntimeMontgomery ring;
  ring.set_modulus(high_half(n_and_q));
  const unsigned rows = low_half(n_and_q) / 2;
  Ram<Beat, layout::kMaxDegree / 2, RuntimeMontgomery> factors;
  PQ_LOOP(multiply_spectra)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(scale_first)
    for (unsigned i = 0; i < rows; ++i) {
      PQ_PIPELINE_OF(1, 14);
      const Beat a = spectra.read();
      factors.store(i, join_halves(ring.multiply(low_half(a), scale_squared),
                                   ring.multiply(high_half(a), scale_squared)));
    }
    PQ_LOOP(multiply_second)
    for (unsigned i = 0; i < rows; ++i) {
      PQ_PIPELINE_OF(1, 14);
      const Beat b = spectra.read();
      products.write(join_halves(ring.multiply(low_half(b), low_half(factors[i])),
                                 ring.multiply(high_half(b), high_half(factors[i]))));
    }
  }
  RuntimeNtt<NttDirection::kInverse>::flush(products);
}

inline void ntt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> operands("operands");
  Stream<Beat, 32> setup("setup");
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, 32> products("products");
  PQ_STAGE(parse_ntt_operands(in, operands, setup, count));
  PQ_STAGE(transform_at_run_time<NttDirection::kForward, 2>(operands, spectra, count));
  PQ_STAGE(multiply_spectra(setup, spectra, products, count));
  PQ_STAGE(transform_at_run_time<NttDirection::kInverse, 1>(products, out, count));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
