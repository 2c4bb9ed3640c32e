// The core of the `ntt` kernel, with n and q given at run time (kernels/interface/ntt_layout.hpp).
// Both operands pass through one forward NTT, so a product takes the n cycles that they take to
// arrive.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/launch.hpp"
#include "kernels/interface/ntt_layout.hpp"
#include "kernels/scheme/polymul/polymul.hpp"

namespace pqaccel {
namespace kernel {

using ProductRing = RuntimeNttRing<layout::kMaxDegree>;
using ProductRow = Row<ProductRing::kBits, 2>;

constexpr unsigned kTwiddleBeats = layout::kMaxDegree / 2;

// `forward` and `inverse` get each NTT's ring and run, and `shapes` n, q and the scale.
inline void parse_ntt_operands(Stream<Beat>& in, Stream<Beat>& forward, Stream<Beat>& inverse,
                               Stream<Beat>& shapes, Stream<Beat>& degree,
                               Stream<ProductRow>& operands, uint32_t count) {
  const PolymulShape shape = read_polymul_shape(in);
  const Beat n_and_q = join_halves(shape.n, shape.q);
  degree.write(shape.n);
  shapes.write(n_and_q);
  shapes.write(in.read());
  skip_beats(in, kWordBeats - 1);
  forward.write(n_and_q);
  inverse.write(n_and_q);
  PQ_LOOP(deal_twiddles)
  for (unsigned i = 0; i != 2 * kTwiddleBeats; ++i) {
    PQ_PIPELINE;
    const Beat pair = in.read();
    write_if(i < kTwiddleBeats, forward, pair);
    write_if(i >= kTwiddleBeats, inverse, pair);
  }
  write_only_run(forward, 2 * count);
  write_only_run(inverse, count);
  PQ_LOOP(copy_operands)
  for (uint32_t i = 0; i != count * shape.n; ++i) {
    PQ_PIPELINE;
    const Beat pair = in.read();
    ProductRow row = ProductRow::zero();
    row.put(0, low_half(pair));
    row.put(1, high_half(pair));
    operands.write(row);
  }
}

PQ_INLINE ProductRow multiply_rows(const RuntimeMontgomery& ring, ProductRow x,
                                   ProductRow factors) {
  ProductRow row = ProductRow::zero();
  PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
    row.put(lane, ring.multiply(x[lane], factors[lane]));
  }
  return row;
}

inline void multiply_spectra(Stream<Beat>& shapes, Stream<ProductRow>& spectra,
                             Stream<ProductRow>& products, uint32_t count) {
  const Beat n_and_q = shapes.read();
  const uint32_t scale_squared = low_half(shapes.read());
  ProductRow scales = ProductRow::zero();
  scales.put(0, scale_squared);
  scales.put(1, scale_squared);
  RuntimeMontgomery ring;
  ring.set_modulus(high_half(n_and_q));
  const unsigned rows = low_half(n_and_q) / 2;
  Ram<ProductRow, layout::kMaxDegree / 2, RuntimeMontgomery> factors;
  PQ_LOOP(multiply_spectra)
  for (uint32_t item = 0; item != count; ++item) {
    PQ_LOOP(scale_first)
    for (unsigned i = 0; i != rows; ++i) {
      PQ_PIPELINE_OF(1, RuntimeMontgomery::kDepth + 2);
      factors.store(i, multiply_rows(ring, spectra.read(), scales));
    }
    PQ_LOOP(multiply_second)
    for (unsigned i = 0; i != rows; ++i) {
      PQ_PIPELINE_OF(1, RuntimeMontgomery::kDepth + 3);
      products.write(multiply_rows(ring, spectra.read(), factors[i]));
    }
  }
}

inline void write_ntt_products(Stream<Beat>& degree, Stream<ProductRow>& results, Stream<Beat>& out,
                               uint32_t count) {
  const uint32_t rows = count * (low_half(degree.read()) / 2);
  PQ_LOOP(write_ntt_products)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE;
    const ProductRow row = results.read();
    out.write(join_halves(row[0], row[1]));
  }
}

inline void ntt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 16> forward("forward");
  Stream<Beat, 16> inverse("inverse");
  Stream<Beat, 4> shapes("shapes");
  Stream<Beat, 2> degree("degree");
  Stream<ProductRow, 32> operands("operands");
  Stream<ProductRow, 32> spectra("spectra");
  Stream<ProductRow, 32> products("products");
  Stream<ProductRow, 32> results("results");
  PQ_STAGE(parse_ntt_operands(in, forward, inverse, shapes, degree, operands, count));
  PQ_STAGE(transform_rows<ProductRing, 2, NttDirection::kForward>(forward, operands, spectra));
  PQ_STAGE(multiply_spectra(shapes, spectra, products, count));
  PQ_STAGE(transform_rows<ProductRing, 2, NttDirection::kInverse>(inverse, products, results));
  PQ_STAGE(write_ntt_products(degree, results, out, count));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
