// Every product in ML-DSA is a stored matrix of spectra times a vector, in three stages:
//
//   operands -> transform_runs<Forward> -> Matrix::multiply -> transform_runs<Inverse> -> products
//
// Among a stage's `count` items, the first `keys` each follow a new key, and so a new matrix.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using Ring = NttRing<kQ, kN, kMlDsaRoot>;
using Forward = ForwardNtt<Ring>;
using Inverse = InverseNtt<Ring>;

// An NTT takes polynomials in runs, and each is flushed at its end. Within a run, a result waits
// for the next two polynomials. A key's run completes no items.
PQ_INLINE void begin_run(Stream<Beat>& out, uint32_t polynomials, uint32_t items) {
  out.write(join_halves(polynomials * kPairs, items));
}

PQ_INLINE void end_run(Stream<Beat>& out) {
  static_assert(Forward::kLatency == Inverse::kLatency, "one flush serves both directions");
  Forward::flush(out);
}

// A stage: transforms runs until they have completed `count` items.
template <typename Transform>
void transform_runs(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  Transform ntt;
  PQ_LOOP(transform_runs)
  for (uint32_t item = 0; item < count;) {
    const Beat header = in.read();
    ntt.transform(in, out, low_half(header));
    item += high_half(header);
  }
}

// Each column has its own RAM and two multipliers, so a pair of the product takes one cycle.
template <unsigned MaxRows, unsigned MaxColumns>
class Matrix {
 public:
  // `index` counts pairs down the column.
  PQ_INLINE void store(unsigned column, unsigned index, Beat pair) {
    PQ_UNROLLED for (unsigned j = 0; j < MaxColumns; ++j) {
      if (j == column) entries_.store(j, index, narrowed(pair));
    }
  }

  PQ_INLINE void load(Stream<Beat>& in, unsigned rows, unsigned first_column, unsigned columns) {
    PQ_LOOP(load_columns)
    for (unsigned column = first_column; column < first_column + columns; ++column) {
      PQ_LOOP(load_column)
      for (unsigned i = 0; i < rows * kPairs; ++i) {
        PQ_PIPELINE;
        store(column, i, in.read());
      }
    }
  }

  // Reads `columns` spectra, and writes `rows`.
  PQ_INLINE void multiply(unsigned rows, unsigned columns, Stream<Beat>& spectra,
                          Stream<Beat>& products) {
    DealtBanks<Pair, MaxColumns, kPairs, Matrix, 1> vector;
    PQ_LOOP(load_vector)
    for (unsigned i = 0; i < columns * kPairs; ++i) {
      PQ_PIPELINE;
      const Pair pair = narrowed(spectra.read());
      PQ_UNROLLED for (unsigned j = 0; j < MaxColumns; ++j) {
        vector.store_if(j == i / kPairs, j, i % kPairs, pair);
      }
    }
    PQ_LOOP(multiply_rows)
    for (unsigned i = 0; i < rows * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 18);
      Uint<kSumBits> first = 0;
      Uint<kSumBits> second = 0;
      PQ_UNROLLED for (unsigned j = 0; j < MaxColumns; ++j) {
        // Unused columns were never written, and in Verilog an unknown times zero is unknown.
        const uint64_t used = -uint64_t{j < columns};
        const uint64_t entry = entries_.at(j, i), held = vector.at(j, i % kPairs);
        const Pair a = entry & used, b = held & used;
        first += Residue(a) * Residue(b);
        second += Residue(a >> kQBits) * Residue(b >> kQBits);
      }
      const FixedModulus<kQ, kSumBits> modulus;
      products.write(join_halves(modulus.reduce(first), modulus.reduce(second)));
    }
  }

  // The same, as a run of its own.
  PQ_INLINE void multiply_alone(unsigned rows, unsigned columns, Stream<Beat>& spectra,
                                Stream<Beat>& products) {
    begin_run(products, rows, 1);
    multiply(rows, columns, spectra, products);
    end_run(products);
  }

 private:
  static constexpr unsigned kSumBits = 2 * kQBits + log2_ceil(MaxColumns);
  using Residue = Uint<kQBits>;
  using Pair = Uint<2 * kQBits>;

  static PQ_INLINE Pair narrowed(Beat pair) {
    return half_of(pair, 0) | Beat{half_of(pair, 1)} << kQBits;
  }

  Banks<Pair, MaxColumns, MaxRows * kPairs, Matrix> entries_;
};

using MatrixA = Matrix<kLargest.k, kLargest.l>;

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
