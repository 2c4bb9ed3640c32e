// The stages of a product of a matrix and a vector in ML-KEM's ring, each at a row a cycle.
#pragma once

#include "kernels/scheme/ml_kem/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage. Its writer ends with Transform::flush.
template <typename Transform, typename PerItem>
void transform(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const Mode mode = read_mode(in);
  write_if(true, out, mode_beat(mode));
  Transform ntt;
  ntt.transform(in, out, uint64_t{count} * PerItem::in(mode)*kRows);
}

// FIPS 203, algorithm 11. A row's two pairs are modulo x^2 - w and x^2 + w, where w is the twiddle
// of the last layer that made them.
PQ_INLINE Beat multiply_rows(Beat a, Beat b, unsigned index) {
  using Residue = Uint<kQBits>;
  const FixedModulus<kQ, 2 * kQBits + 1> modulus{};
  const uint32_t twiddle = Ring::twiddle<NttDirection::kForward, Ring::kLayers - 1>(index);
  Beat product = 0;
  PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; lane += 2) {
    const Residue a0 = residue_at(a, lane), a1 = residue_at(a, lane + 1);
    const Residue b0 = residue_at(b, lane), b1 = residue_at(b, lane + 1);
    const Residue wrapped = Ring::multiply(b1, lane == 0 ? twiddle : kQ - twiddle);
    product |= in_lane(modulus.reduce(a0 * b0 + a1 * wrapped), lane) |
               in_lane(modulus.reduce(a0 * b1 + a1 * b0), lane + 1);
  }
  return product;
}

// A stage: each entry of an item's matrix, which has `Height` rows, times its entry of the vector.
template <typename Height>
void multiply_entries(Stream<Beat>& vectors, Stream<Beat>& matrices, Stream<Beat>& terms,
                      uint32_t count) {
  struct Operand;
  Ram<Beat, kMaxRank * kRows, Operand> vector;
  const Mode mode = read_mode(vectors);
  terms.write(mode_beat(mode));
  PQ_LOOP(multiply_items)
  for (uint32_t item = 0; item < count; ++item) {
    load_range(vectors, vector, 0, mode.rank * kRows);
    PQ_LOOP(multiply_matrix)
    for (unsigned sum = 0; sum < Height::in(mode); ++sum) {
      PQ_LOOP(multiply_entries)
      for (unsigned i = 0; i < mode.rank * kRows; ++i) {
        PQ_PIPELINE_OF(1, 24);
        terms.write(multiply_rows(matrices.read(), vector[i], i % kRows));
      }
    }
  }
}

// A stage: the sum of every `rank` terms. All but the last wait in a RAM each, so that no loop
// reads what it writes.
template <typename Height, bool FeedsInverse>
void add_terms(Stream<Beat>& terms, Stream<Beat>& sums, uint32_t count) {
  struct Terms;
  Ram<Beat, kRows, Terms, 0> first;
  Ram<Beat, kRows, Terms, 1> second;
  Ram<Beat, kRows, Terms, 2> third;
  const Mode mode = read_mode(terms);
  const Beat has_second = mode.rank > 2 ? ~Beat{0} : 0, has_third = mode.rank > 3 ? ~Beat{0} : 0;
  sums.write(mode_beat(mode));
  PQ_LOOP(add_polynomials)
  for (uint64_t sum = 0; sum < uint64_t{count} * Height::in(mode); ++sum) {
    load_range(terms, first, 0, kRows);
    if (mode.rank > 2) load_range(terms, second, 0, kRows);
    if (mode.rank > 3) load_range(terms, third, 0, kRows);
    PQ_LOOP(add_terms)
    for (unsigned i = 0; i < kRows; ++i) {
      PQ_PIPELINE;
      // Each total is below 4q, and so stays in its field.
      const Beat totals =
          terms.read() + first[i] + (second[i] & has_second) + (third[i] & has_third);
      Beat row = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
        const uint32_t total = totals >> (kFieldBits * lane) & low_mask(kQBits + 2);
        row |= in_lane(reduce_once(reduce_once(total, 2 * kQ), kQ), lane);
      }
      sums.write(row);
    }
  }
  if (FeedsInverse) Inverse::flush(sums);
}

// The product as coefficients, from the vector's coefficients and the matrix's spectra. Each
// transform holds two polynomials back until more arrive.
template <typename Height>
void multiply_by_matrix(Stream<Beat>& vectors, Stream<Beat>& matrices, Stream<Beat>& products,
                        uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, kMaxRank * kRows> spectra("spectra");
  Stream<Beat, 32> terms("terms");
  Stream<Beat, 32> sums("sums");
  PQ_STAGE(transform<Forward, Vector>(vectors, spectra, count));
  PQ_STAGE(multiply_entries<Height>(spectra, matrices, terms, count));
  PQ_STAGE(add_terms<Height, true>(terms, sums, count));
  PQ_STAGE(transform<Inverse, Height>(sums, products, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
