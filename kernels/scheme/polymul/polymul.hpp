// The cores of the `comba` and `sparse` kernels, with n and q given at run time
// (kernels/interface/polymul_layout.hpp).
#pragma once

#include "kernels/arith/comba.hpp"
#include "kernels/arith/sparse.hpp"
#include "kernels/io/bit_packing.hpp"

namespace pqaccel {
namespace kernel {

constexpr unsigned kModulusBits = bit_length(layout::kMaxModulus);
constexpr unsigned kDegreeBits = log2_ceil(layout::kMaxDegree);

struct PolymulShape {
  uint32_t n;
  uint32_t q;
  uint32_t weight;
};

// Forces each value into its range, so that no launch reads memory that it did not write.
PQ_INLINE PolymulShape read_polymul_shape(Stream<Beat>& in) {
  const Beat n_and_q = in.read();
  const uint32_t weight = low_half(in.read());
  skip_beats(in, beats_of<layout::PolymulShared>() - 2);
  const uint32_t asked = low_half(n_and_q);
  const uint32_t n = is_power_of_two(asked)
                         ? smaller(larger(asked, layout::kMinDegree), layout::kMaxDegree)
                         : layout::kMinDegree;
  return {n, larger(high_half(n_and_q) & layout::kMaxModulus, 2), smaller(weight, n)};
}

// A ring with fewer coefficients than lanes is embedded in a larger one, by x -> x^stride.
template <unsigned Lanes>
PQ_INLINE unsigned comba_stride(unsigned n) {
  unsigned stride = 1;
  PQ_UNROLLED for (unsigned degree = layout::kMinDegree; degree < Lanes; degree *= 2) {
    PQ_HLS(UNROLL);
    stride = n == degree ? Lanes / degree : stride;
  }
  return stride;
}

// n is a power of two. Counting items with this saves the DSPs of count * n.
PQ_INLINE bool ends_item(uint32_t i, unsigned n) { return (~i & (n - 1)) == 0; }

template <unsigned Lanes>
void spread_operands(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& degree, Stream<Beat>& a,
                     Stream<Beat>& b, uint32_t count) {
  const PolymulShape shape = read_polymul_shape(in);
  const unsigned stride = comba_stride<Lanes>(shape.n);
  const unsigned n = larger(shape.n, Lanes);
  ring.write(join_halves(n, shape.q));
  degree.write(shape.n);
  Beat pair = 0;
  PQ_LOOP(spread_operands)
  for (uint32_t item = 0, i = 0; item != count; ++i) {
    PQ_PIPELINE;
    item += ends_item(i, n) ? 1 : 0;
    const unsigned phase = i & (stride - 1);
    const Beat fresh = read_if(phase == 0, in);
    pair = phase == 0 ? fresh : pair;
    const uint32_t first = low_half(pair), second = high_half(pair);
    const uint32_t low = phase == 0 ? first : second & -uint32_t{phase == stride / 2};
    const Beat beat = join_halves(low, second & -uint32_t{stride == 1});
    write_if((i & (n / 2)) == 0, a, beat);
    write_if((i & (n / 2)) != 0, b, beat);
  }
}

using AnyModulus = RuntimeModulus<2 * kModulusBits + kDegreeBits>;

// Reduces by Q, whatever q a launch gives.
template <uint32_t Q>
struct OnlyModulus : FixedModulus<Q, 2 * bit_length(Q) + kDegreeBits> {
  PQ_INLINE explicit OnlyModulus(uint32_t /*q*/) {}
};

template <unsigned Lanes, typename Modulus>
void multiply_operands(Stream<Beat>& ring, Stream<Beat>& a, Stream<Beat>& b, Stream<Beat>& products,
                       uint32_t count) {
  const Beat n_and_q = ring.read();
  const Modulus modulus(high_half(n_and_q));
  comba_products<layout::kMaxDegree, Lanes>(a, b, products, low_half(n_and_q), modulus, count);
}

template <unsigned Lanes>
void gather_products(Stream<Beat>& degree, Stream<Beat>& products, Stream<Beat>& out,
                     uint32_t count) {
  const unsigned n = degree.read();
  const unsigned stride = comba_stride<Lanes>(n);
  uint32_t previous = 0;
  PQ_LOOP(gather_products)
  for (uint32_t item = 0, i = 0; item != count; ++i) {
    PQ_PIPELINE;
    item += ends_item(i, larger(n, Lanes)) ? 1 : 0;
    const uint32_t coefficient = low_half(products.read());
    const unsigned phase = i & (2 * stride - 1);
    write_if(phase == stride, out, join_halves(previous, coefficient));
    previous = phase == 0 ? coefficient : previous;
  }
}

template <unsigned Lanes, typename Modulus = AnyModulus>
void comba_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 2> ring("ring");
  Stream<Beat, 2> degree("degree");
  // The next operands wait here whole, to be loaded side by side.
  Stream<Beat, layout::kMaxDegree / 2> a("a");
  Stream<Beat, layout::kMaxDegree / 2> b("b");
  Stream<Beat, 16> products("products");
  PQ_STAGE(spread_operands<Lanes>(in, ring, degree, a, b, count));
  PQ_STAGE(multiply_operands<Lanes, Modulus>(ring, a, b, products, count));
  PQ_STAGE(gather_products<Lanes>(degree, products, out, count));
  PQ_JOIN();
}

template <unsigned Lanes>
void sparse_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const PolymulShape shape = read_polymul_shape(in);
  const RuntimeModulus<kModulusBits + kDegreeBits + 1> modulus(shape.q);
  using Sparse = SparseMultiplier<layout::kMaxDegree, layout::kMaxDegree, Lanes, 1, 32>;
  Sparse sparse;
  TwoPortBanks<uint16_t, Lanes, divide_up(layout::kMaxDegree, Lanes), Sparse, 2> terms;
  PQ_LOOP(sparse_items)
  for (uint32_t item = 0; item != count; ++item) {
    BitUnpacker<32> fields;
    PQ_LOOP(sparse_operand)
    for (unsigned i = 0; i != shape.n; ++i) {
      PQ_PIPELINE;
      sparse.store(i, fields.read(in));
    }
    PQ_LOOP(sparse_terms)
    for (unsigned i = 0; i != shape.n; ++i) {
      PQ_PIPELINE;
      const auto term = static_cast<uint16_t>(fields.read(in));
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        terms.store_if(lane == i % Lanes, lane, i / Lanes, term);
      }
    }
    PQ_LOOP(sparse_steps)
    for (unsigned step = 0; step != larger(1, divide_up(shape.weight, Lanes)); ++step) {
      PQ_SERIAL(1);
      typename Sparse::Terms some;
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        PQ_HLS(UNROLL);
        some[lane] = terms.at(lane, step);
      }
      sparse.add(shape.n, some, shape.weight - step * Lanes, step == 0);
    }
    BitPacker<32> packer;
    PQ_LOOP(sparse_reduce)
    for (unsigned i = 0; i != shape.n; ++i) {
      PQ_PIPELINE_OF(1, 21);  // a RAM, a sum, and the reduction's three dependent products
      // The offset makes any sum positive, at the cost of one bit.
      packer.write(out,
                   modulus.reduce(sparse.product(0, i) + uint64_t{shape.q} * layout::kMaxDegree));
    }
  }
}

}  // namespace kernel
}  // namespace pqaccel
