// Every product in ML-DSA is a stored matrix of spectra times a vector, in three stages:
//
//   operands -> transform_items<Forward> -> Matrix::multiply -> transform_items<Inverse> ->
//   products
//
// Among `count` items, the first `keys` each follow a new key, and so a new matrix.
#pragma once

#include "kernels/scheme/ml_dsa_common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using Ring = NttRing<kQ, kN, kMlDsaRoot>;
using Forward = ForwardNtt<Ring>;
using Inverse = InverseNtt<Ring>;

// A stage. Its writer flushes after a key's polynomials and after an item's, so that no result
// waits for a later item.
template <typename Transform, unsigned PerKey, unsigned PerItem>
void transform_items(Stream<Beat>& in, Stream<Beat>& out, uint32_t keys, uint32_t count) {
  Transform ntt;
transform_items:
  for (uint32_t item = 0; item < count; ++item) {
  transform_parts:
    for (unsigned part = PerKey != 0 && item < keys ? 0 : 1; part < 2; ++part) {
      ntt.transform(in, out, (part == 0 ? PerKey : PerItem) * kPairs);
    }
  }
}

// Each column has its own RAM and two multipliers, so a pair of the product takes one cycle.
template <unsigned Rows, unsigned Columns>
class Matrix {
 public:
  // `index` counts pairs down the column.
  PQ_INLINE void store(unsigned column, unsigned index, Beat pair) {
    PQ_UNROLLED for (unsigned j = 0; j < Columns; ++j) {
      if (j == column) entries_.at(j, index) = narrowed(pair);
    }
  }

  PQ_INLINE void load(Stream<Beat>& in, unsigned first_column, unsigned columns) {
  load_columns:
    for (unsigned column = first_column; column < first_column + columns; ++column) {
    load_column:
      for (unsigned i = 0; i < Rows * kPairs; ++i) {
        PQ_PIPELINE;
        store(column, i, in.read());
      }
    }
  }

  // Reads `Columns` spectra, and writes `Rows` for transform_items<Inverse>.
  PQ_INLINE void multiply(Stream<Beat>& spectra, Stream<Beat>& products) {
    Banks<Pair, Columns, kPairs, Matrix, 1> vector;
  load_vector:
    for (unsigned i = 0; i < Columns * kPairs; ++i) {
      PQ_PIPELINE;
      const Pair pair = narrowed(spectra.read());
      PQ_UNROLLED for (unsigned j = 0; j < Columns; ++j) {
        if (j == i / kPairs) vector.at(j, i % kPairs) = pair;
      }
    }
  multiply_rows:
    for (unsigned i = 0; i < Rows * kPairs; ++i) {
      PQ_PIPELINE;
      Uint<kSumBits> first = 0;
      Uint<kSumBits> second = 0;
      PQ_UNROLLED for (unsigned j = 0; j < Columns; ++j) {
        const Pair a = entries_.at(j, i);
        const Pair b = vector.at(j, i % kPairs);
        first += Residue(a) * Residue(b);
        second += Residue(a >> kQBits) * Residue(b >> kQBits);
      }
      const FixedModulus<kQ, kSumBits> modulus;
      products.write(join_halves(modulus.reduce(first), modulus.reduce(second)));
    }
    Inverse::flush(products);
  }

 private:
  static constexpr unsigned kSumBits = 2 * kQBits + log2_ceil(Columns);
  using Residue = Uint<kQBits>;
  using Pair = Uint<2 * kQBits>;

  static PQ_INLINE Pair narrowed(Beat pair) {
    return half_of(pair, 0) | Beat{half_of(pair, 1)} << kQBits;
  }

  Banks<Pair, Columns, Rows * kPairs, Matrix> entries_;
};

// A stage, for a matrix that a key gives directly, column by column. It outlasts the stage, so a
// later call may have no key.
template <unsigned Rows, unsigned Columns>
void multiply_by_matrix(Matrix<Rows, Columns>& matrix, Stream<Beat>& entries, Stream<Beat>& spectra,
                        Stream<Beat>& products, uint32_t keys, uint32_t count) {
multiply_by_matrix:
  for (uint32_t item = 0; item < count; ++item) {
    if (item < keys) matrix.load(entries, 0, Columns);
    matrix.multiply(spectra, products);
  }
}

// The same for one column, which arrives through the NTT.
template <unsigned Rows>
void multiply_by_column(Matrix<Rows, 1>& column, Stream<Beat>& spectra, Stream<Beat>& products,
                        uint32_t keys, uint32_t count) {
multiply_by_column:
  for (uint32_t item = 0; item < count; ++item) {
    if (item < keys) column.load(spectra, 0, 1);
    column.multiply(spectra, products);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
