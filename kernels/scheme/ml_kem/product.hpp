// The stages of a product of a matrix and a vector in ML-KEM's ring, each at a row a cycle.
#pragma once

#include "kernels/scheme/ml_kem/codec.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// Two stages. Each holds two polynomials back until more arrive or the launch ends.
inline void forward_ntt(Stream<Residues>& in, Stream<Residues>& out, uint32_t count) {
  ForwardNtt<Ring, kRowWidth / 2> ntt;
  ntt.run(count * pass_plan(in, out).operands(), in, out);
}

inline void inverse_ntt(Stream<Residues>& in, Stream<Residues>& out, uint32_t count) {
  InverseNtt<Ring, kRowWidth / 2> ntt;
  ntt.run(count * pass_plan(in, out).height(), in, out);
}

// Sends each of `groups` groups of `rows` rows `times` times.
template <unsigned MaxRows>
PQ_INLINE void repeat_rows(Stream<Residues>& in, Stream<Residues>& out, uint32_t groups,
                           unsigned rows, uint32_t times) {
  struct Group;
  Ram<Residues::Packed, MaxRows, Group> held;
  const uint32_t repeats = (times - 1) * rows;
  PQ_LOOP(repeat_groups)
  for (uint32_t group = 0; group != groups; ++group) {
    PQ_LOOP(hold_rows)
    for (unsigned i = 0; i != rows; ++i) {
      PQ_PIPELINE;
      const Residues row = in.read();
      held.store(i, row.packed);
      out.write(row);
    }
    unsigned at = 0;
    PQ_LOOP(repeat_rows)
    for (uint32_t i = 0; i != repeats; ++i) {
      PQ_PIPELINE;
      out.write(Residues{held[at]});
      at = next_place(at, rows);
    }
  }
}

// A stage: the matrix for every item. A shared key is expanded only once.
inline void repeat_matrices(Stream<Residues>& in, Stream<Residues>& out, uint32_t count) {
  const Plan plan = pass_plan(in, out);
  repeat_rows<(kMaxRank + 1) * kMaxRank * kRows>(in, out, plan.keys(count),
                                                 plan.height() * plan.columns() * kRows,
                                                 plan.key_per_item() ? 1 : count);
}

// A stage: the vector for every row of the matrix.
inline void repeat_vectors(Stream<Residues>& in, Stream<Residues>& out, uint32_t count) {
  const Plan plan = pass_plan(in, out);
  repeat_rows<kMaxRank * kRows>(in, out, count, plan.columns() * kRows, plan.height());
}

// FIPS 203, algorithm 11, for rows of whole pairs. The pairs are in turn modulo x^2 - w and x^2 +
// w, where w is the twiddle of the last layer that made them. Only `b` must be reduced.
template <unsigned Lanes>
PQ_INLINE Row<kQBits, Lanes> multiply_rows(Row<kQBits, Lanes> a, Row<kQBits, Lanes> b,
                                           unsigned index) {
  using Residue = Uint<kQBits>;
  const FixedModulus<kQ, 2 * kQBits + 1> modulus{};
  const unsigned first = index * Lanes;
  const uint32_t twiddle = Ring::twiddle<NttDirection::kForward, Ring::kLayers - 1>(first / 4);
  auto product = Row<kQBits, Lanes>::zero();
  PQ_UNROLLED for (unsigned i = 0; i < Lanes; i += 2) {
    const Residue a0 = a[i], a1 = a[i + 1], b0 = b[i], b1 = b[i + 1];
    const Residue wrapped = Ring::multiply(b1, (first + i) % 4 == 0 ? twiddle : kQ - twiddle);
    product.put(i, modulus.reduce(a0 * b0 + a1 * wrapped));
    product.put(i + 1, modulus.reduce(a0 * b1 + a1 * b0));
  }
  return product;
}

// A stage.
inline void multiply_entries(Stream<Residues>& matrices, Stream<Residues>& vectors,
                             Stream<Residues>& terms, uint32_t count) {
  read_plan(matrices);
  const Plan plan = pass_plan(vectors, terms);
  const uint32_t rows = count * (plan.height() * plan.columns()) * kRows;
  PQ_LOOP(multiply_entries)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_FREE_PIPELINE(28);
    const Residues entry = matrices.read(), operand = vectors.read();
    terms.write(multiply_rows(entry, operand, i % kRows));
  }
}

template <typename Memory>
PQ_INLINE void hold_term(Stream<Residues>& terms, Memory& held) {
  PQ_LOOP(hold_term)
  for (unsigned i = 0; i != kRows; ++i) {
    PQ_PIPELINE_OF(1, 2);
    held.store(i, terms.read().packed);
  }
}

// A stage: the sum over the columns. All terms but the last wait in a RAM each, so that no loop
// reads what it writes. A single column passes through in one run.
inline void add_terms(Stream<Residues>& terms, Stream<Residues>& sums, uint32_t count) {
  struct Terms;
  Ram<Residues::Packed, kRows, Terms, 0> first;
  Ram<Residues::Packed, kRows, Terms, 1> second;
  Ram<Residues::Packed, kRows, Terms, 2> third;
  const Plan plan = pass_plan(terms, sums);
  const unsigned columns = plan.columns();
  const uint32_t polynomials = count * plan.height();
  const uint32_t runs = columns > 1 ? polynomials : columns;
  const uint32_t rows = columns > 1 ? kRows : polynomials * kRows;
  PQ_LOOP(add_runs)
  for (uint32_t run = 0; run != runs; ++run) {
    if (columns > 1) hold_term(terms, first);
    if (columns > 2) hold_term(terms, second);
    if (columns > 3) hold_term(terms, third);
    PQ_LOOP(add_terms)
    for (uint32_t i = 0; i != rows; ++i) {
      PQ_PIPELINE_OF(1, 6);
      const unsigned at = i % kRows;
      const Residues last = add_rows(terms.read(), row_if(columns > 1, Residues{first[at]}));
      sums.write(add_rows(last, add_rows(row_if(columns > 2, Residues{second[at]}),
                                         row_if(columns > 3, Residues{third[at]}))));
    }
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
