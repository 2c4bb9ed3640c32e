// The product by a key's matrix, whose columns are shared out among lanes. A lane expands its own
// columns from the key's seed (FIPS 203, algorithm 7), and multiplies them by its part of the
// vector.
#pragma once

#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// What a key holds of each column before its seed: t's entry, for encryption.
PQ_INLINE unsigned column_beats(Plan plan) { return plan.is(kEncrypt) ? kPolynomialBeats : 0; }

// A stage: passes on each key's part of t, and names its entries for sample_entries.
inline void seed_entries(Stream<Beat>& keys, Stream<Beat>& t_beats, Stream<Beat>& seeds,
                         uint32_t count) {
  const Plan plan = pass_plan(keys, t_beats);
  const unsigned entries = plan.rank() * plan.columns();
  const uint32_t run = plan.keys(count) * entries;
  write_if(run != 0, seeds, run);
  PQ_LOOP(seed_keys)
  for (uint32_t key = 0; key != plan.keys(count); ++key) {
    copy_beats(keys, t_beats, plan.columns() * column_beats(plan));
    Seed rho;
    read_beats(keys, rho);
    unsigned at = 0, row = 0, place = 0;
    PQ_LOOP(seed_entries)
    for (unsigned i = 0; i != entries * kEntrySeedBeats; ++i) {
      PQ_PIPELINE;
      const unsigned column = plan.first_column() + place;
      const Beat position = plan.is(kEncrypt) ? row | column << 8 : column | row << 8;
      const Beat part = rho.get(at % kSeedBeats);
      const bool ends_entry = at == kSeedBeats;
      seeds.write(ends_entry ? position : part);
      row += all_of(ends_entry, place + 1 == plan.columns()) ? 1 : 0;
      place = ends_entry ? next_place(place, plan.columns()) : place;
      at = next_place(at, kEntrySeedBeats);
    }
  }
  seeds.write(0);
}

// A stage: each key's matrix, with t as its last row. `entries` has no plan.
inline void join_matrices(Stream<Beat>& t_beats, Stream<Residues>& entries,
                          Stream<Residues>& matrices, uint32_t count) {
  const Plan plan = pass_plan(t_beats, matrices);
  const unsigned rows = plan.columns() * kRows, entry_rows = plan.rank() * rows;
  PQ_LOOP(join_matrices)
  for (uint32_t key = 0; key != plan.keys(count); ++key) {
    PQ_LOOP(copy_entries)
    for (unsigned i = 0; i != entry_rows; ++i) {
      PQ_PIPELINE;
      matrices.write(entries.read());
    }
    unpack_rows(t_beats, matrices, plan.is(kEncrypt) ? rows : 0);
  }
}

// Gives one of `Lanes` lanes its share of the columns, which may be none, and the others the rest.
// Each period is `column_words` for every column, and then `common_words` that all need.
template <unsigned Lanes, typename T>
PQ_INLINE void deal_columns(Plan plan, Stream<T>& in, Stream<T>& own, Stream<T>& others,
                            uint32_t periods, unsigned column_words, unsigned common_words) {
  const unsigned share = plan.columns() / Lanes;
  write_plan(own, plan.with_columns(plan.first_column(), share));
  write_plan(others, plan.with_columns(plan.first_column() + share, plan.columns() - share));
  const unsigned split = share * column_words, end = plan.columns() * column_words;
  deal_words(in, own, others, periods, {end + common_words, split, end, split});
}

// Two stages.
template <unsigned Lanes>
void deal_keys(Stream<Beat>& keys, Stream<Beat>& own, Stream<Beat>& others, uint32_t count) {
  const Plan plan = read_plan(keys);
  deal_columns<Lanes>(plan, keys, own, others, plan.keys(count), column_beats(plan), kSeedBeats);
}

template <unsigned Lanes>
void deal_vectors(Stream<Residues>& vectors, Stream<Residues>& own, Stream<Residues>& others,
                  uint32_t count) {
  deal_columns<Lanes>(read_plan(vectors), vectors, own, others, count, kRows, 0);
}

// A stage.
inline void add_lanes(Stream<Residues>& own, Stream<Residues>& others, Stream<Residues>& sums,
                      uint32_t count) {
  const bool has_share = read_plan(own).columns() != 0;
  const uint32_t rows = count * pass_plan(others, sums).height() * kRows;
  PQ_LOOP(add_lanes)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE_OF(1, 4);
    const Residues part = read_if(has_share, own), rest = others.read();
    sums.write(add_rows(row_if(has_share, part), rest));
  }
}

// A key's last entry waits for the next key's seed, so `t_beats` and `seeds` must hold two keys.
inline void multiply_in_lane(Stream<Beat>& keys, Stream<Residues>& vectors, Stream<Residues>& sums,
                             uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 512> t_beats("t_beats");
  Stream<Beat, 128> seeds("seeds");
  Stream<Residues, 512> entries("entries");
  Stream<Residues, 32> matrices("matrices");
  Stream<Residues, 32> left_factors("left_factors");
  Stream<Residues, 32> right_factors("right_factors");
  Stream<Residues, 32> terms("terms");
  PQ_STAGE(seed_entries(keys, t_beats, seeds, count));
  PQ_STAGE(sample_entries<MatrixRule, kRowWidth>(seeds, entries));
  PQ_STAGE(join_matrices(t_beats, entries, matrices, count));
  PQ_STAGE(repeat_matrices(matrices, left_factors, count));
  PQ_STAGE(repeat_vectors(vectors, right_factors, count));
  PQ_STAGE(multiply_entries(left_factors, right_factors, terms, count));
  PQ_STAGE(add_terms(terms, sums, count));
  PQ_JOIN();
}

// `keys` brings each key's t, for encryption, and its seed. `vectors` and `sums` are spectra, and
// `vectors` must have room for a whole one.
template <unsigned Lanes>
void multiply_by_key(Stream<Beat>& keys, Stream<Residues>& vectors, Stream<Residues>& sums,
                     uint32_t count) {
  static_assert(Lanes >= 2 && Lanes <= layout::kMlKemMaxRank, "ML-KEM takes 1 to 4 lanes");
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> own_keys("own_keys");
  Stream<Beat, 32> other_keys("other_keys");
  Stream<Residues, 512> own_vectors("own_vectors");
  Stream<Residues, 512> other_vectors("other_vectors");
  Stream<Residues, 32> own_sums("own_sums");
  Stream<Residues, 32> other_sums("other_sums");
  PQ_STAGE(deal_keys<Lanes>(keys, own_keys, other_keys, count));
  PQ_STAGE(deal_vectors<Lanes>(vectors, own_vectors, other_vectors, count));
  PQ_STAGE(multiply_in_lane(own_keys, own_vectors, own_sums, count));
  PQ_STAGE(multiply_by_key<Lanes - 1>(other_keys, other_vectors, other_sums, count));
  PQ_STAGE(add_lanes(own_sums, other_sums, sums, count));
  PQ_JOIN();
}

template <>
inline void multiply_by_key<1>(Stream<Beat>& keys, Stream<Residues>& vectors,
                               Stream<Residues>& sums, uint32_t count) {
  PQ_HLS(DATAFLOW);
  PQ_STAGE(multiply_in_lane(keys, vectors, sums, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
