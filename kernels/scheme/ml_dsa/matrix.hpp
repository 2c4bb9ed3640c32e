// ExpandA (algorithm 32). The entries leave by column, a stream for each, so that a product can use
// a new matrix as it arrives. Only the first l streams carry any.
//
// `Samplers` Keccak cores do nothing else, and `source` brings them each rho. With none, the
// kernel's first sponge does the hashing, and `source` brings its output.
#pragma once

#include "kernels/sampler/uniform.hpp"
#include "kernels/scheme/ml_dsa/hashing.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using EntryRule = UniformRule<kQ, 24>;

template <unsigned Lanes>
using Column = Stream<Residues<Lanes>>;

constexpr unsigned kEntryBeats = divide_up(layout::kMlDsaMaxUniformBytes, 8);
constexpr Beat kEntryJob = hash_job(kShake128, kEntrySeedBytes, kEntryBeats);
constexpr unsigned kLongRun = 4096;  // keys, for a pipeline that reads ahead

// The rate that a kernel's first sponge needs.
constexpr unsigned first_rate(unsigned samplers) {
  return samplers == 0 ? kShake128RateBeats : kShake256RateBeats;
}

// For the stage before the first sponge. `rho` starts with the seed.
template <unsigned Samplers, typename Memory>
PQ_INLINE void request_matrix(const Set& set, const Memory& rho, Stream<Beat>& jobs,
                              Stream<Beat>& notes) {
  if (Samplers != 0) return send_range(rho, 0, kSeedBeats, notes);
  PQ_LOOP(request_rows)
  for (unsigned row = 0; row != set.k; ++row) {
    PQ_LOOP(request_entries)
    for (unsigned column = 0; column != set.l; ++column) {
      jobs.write(kEntryJob);
      send_range(rho, 0, kSeedBeats, jobs);
      jobs.write(row << 8 | column);
    }
  }
}

// For the stage after it.
template <unsigned Samplers>
PQ_INLINE void route_matrix(const Set& set, Stream<Beat>& notes, Stream<Beat>& hashes,
                            Stream<Beat>& source) {
  if (Samplers != 0) return copy_beats(notes, source, kSeedBeats);
  copy_beats(hashes, source, set.k * set.l * kEntryBeats);
}

// A stage: RejNTTPoly (algorithm 30) on kEntryBeats for each entry, at a candidate a cycle.
template <unsigned Lanes>
void sift_hashes(Stream<Beat>& source, Column<Lanes>& entries, uint32_t k, uint32_t keys) {
  const Set set = set_with(k);
  Registers<uint32_t, Lanes> held;
  held.fill(0);
  PQ_LOOP(sift_hashes)
  for (uint32_t entry = 0; entry != keys * set.k * set.l; ++entry) {
    BitUnpacker<EntryRule::kStride> candidates;
    unsigned kept = 0;
    PQ_LOOP(sift_hash)
    for (unsigned i = 0; i != layout::kMlDsaMaxUniformBytes / 3; ++i) {
      PQ_PIPELINE_OF(1, 4);
      const Beat candidate = candidates.read(source);
      kept = once_known(candidate, kept);
      const bool keeps = all_of(EntryRule::accepts(candidate), kept != kN);
      held.set(kept % Lanes, low_half(candidate));
      auto row = Residues<Lanes>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) row.put(lane, held[lane]);
      write_if(all_of(keeps, kept % Lanes == Lanes - 1), entries, row);
      kept += keeps ? 1 : 0;
    }
  }
}

// A stage: gives the entries to the samplers in turn, row by row and key after key. Within a run of
// `RunKeys`, the end of a matrix waits for the next rho.
template <unsigned RunKeys, typename... Seeds>
void deal_seeds(Stream<Beat>& source, uint32_t k, uint32_t keys, Stream<Seeds>&... seeds) {
  constexpr unsigned kSamplers = sizeof...(Seeds);
  static_assert(2 * RunKeys % kSamplers == 0, "k * l is even, and a run ends on the last sampler");
  const Set set = set_with(k);
  unsigned sampler = 0;
  PQ_LOOP(deal_keys)
  for (uint32_t key = 0; key != keys + 1; ++key) {
    if (key % RunKeys == 0 || key == keys) {
      const uint32_t entries = smaller(keys - key, RunKeys) * set.k * set.l;
      PQ_LOOP(start_runs)
      for (unsigned i = 0; i != kSamplers; ++i) {
        PQ_PIPELINE;
        write_to(i, Beat{(entries + kSamplers - 1 - i) / kSamplers}, seeds...);
      }
    }
    if (key == keys) break;
    Registers<Beat, kSeedBeats> rho;
    read_beats(source, rho);
    unsigned beat = 0, column = 0, row = 0;
    PQ_LOOP(deal_seeds)
    for (unsigned i = 0; i != set.k * set.l * kEntrySeedBeats; ++i) {
      PQ_PIPELINE;
      const bool ends = beat == kSeedBeats;
      const Beat seed = rho.get(beat % kSeedBeats);
      write_to(sampler, ends ? Beat{row << 8 | column} : seed, seeds...);
      row += all_of(ends, column + 1 == set.l) ? 1 : 0;
      column = ends ? next_below(column, set.l) : column;
      sampler = ends ? (sampler + 1) % kSamplers : sampler;
      beat = next_below(beat, kEntrySeedBeats);
    }
  }
}

// Row i of the first `taken` goes to column first + i, modulo l.
template <unsigned Index = 0, typename T, unsigned Samplers>
PQ_INLINE void deal_rows(const Registers<T, Samplers>& /*rows*/, unsigned /*first*/,
                         unsigned /*taken*/, unsigned /*l*/) {}
template <unsigned Index = 0, typename T, unsigned Samplers, typename... Rest>
PQ_INLINE void deal_rows(const Registers<T, Samplers>& rows, unsigned first, unsigned taken,
                         unsigned l, Stream<T>& column, Rest&... rest) {
  const unsigned sampler = Index < first ? Index + l - first : Index - first;
  T row = T::zero();
  PQ_UNROLLED for (unsigned i = 0; i < Samplers; ++i) row = T::either(i == sampler, rows[i], row);
  write_if(all_of(Index < l, sampler < taken), column, row);
  deal_rows<Index + 1>(rows, first, taken, l, rest...);
}

// A stage: takes an entry from every sampler at once. They belong to different columns.
template <unsigned Lanes, typename... Entries>
void deal_entries(Column<Lanes>& a0, Column<Lanes>& a1, Column<Lanes>& a2, Column<Lanes>& a3,
                  Column<Lanes>& a4, Column<Lanes>& a5, Column<Lanes>& a6, uint32_t k,
                  uint32_t keys, Stream<Entries>&... entries) {
  constexpr unsigned kSamplers = sizeof...(Entries);
  static_assert(kSamplers <= MlDsa44::kL, "no two entries at once share a column");
  const Set set = set_with(k);
  unsigned first = 0;  // the column of the first sampler's entry
  PQ_LOOP(deal_groups)
  for (uint32_t left = keys * set.k * set.l; left != 0; left -= smaller(left, kSamplers)) {
    const unsigned taken = smaller(left, kSamplers);
    PQ_LOOP(deal_entries)
    for (unsigned i = 0; i != kN / Lanes; ++i) {
      PQ_PIPELINE;
      Registers<Residues<Lanes>, kSamplers> rows;
      read_each((1U << taken) - 1, rows, entries...);
      deal_rows(rows, first, taken, set.l, a0, a1, a2, a3, a4, a5, a6);
    }
    first = reduce_once(first + kSamplers, set.l);
  }
}

template <unsigned Lanes, unsigned Samplers, unsigned RunKeys>
struct Matrix;

template <unsigned Lanes, unsigned RunKeys>
struct Matrix<Lanes, 0, RunKeys> {
  static void expand(Stream<Beat>& source, Column<Lanes>& a0, Column<Lanes>& a1, Column<Lanes>& a2,
                     Column<Lanes>& a3, Column<Lanes>& a4, Column<Lanes>& a5, Column<Lanes>& a6,
                     uint32_t k, uint32_t keys) {
    PQ_HLS(DATAFLOW);
    Stream<Residues<Lanes>, 8> entries("entries");
    PQ_STAGE(sift_hashes<Lanes>(source, entries, k, keys));
    PQ_STAGE(deal_entries<Lanes>(a0, a1, a2, a3, a4, a5, a6, k, keys, entries));
    PQ_JOIN();
  }
};

template <unsigned Lanes, unsigned RunKeys>
struct Matrix<Lanes, 1, RunKeys> {
  static void expand(Stream<Beat>& source, Column<Lanes>& a0, Column<Lanes>& a1, Column<Lanes>& a2,
                     Column<Lanes>& a3, Column<Lanes>& a4, Column<Lanes>& a5, Column<Lanes>& a6,
                     uint32_t k, uint32_t keys) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> seeds0("seeds0");
    Stream<Residues<Lanes>, 64> entries0("entries0");
    PQ_STAGE(deal_seeds<RunKeys>(source, k, keys, seeds0));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds0, entries0));
    PQ_STAGE(deal_entries<Lanes>(a0, a1, a2, a3, a4, a5, a6, k, keys, entries0));
    PQ_JOIN();
  }
};

template <unsigned Lanes, unsigned RunKeys>
struct Matrix<Lanes, 2, RunKeys> {
  static void expand(Stream<Beat>& source, Column<Lanes>& a0, Column<Lanes>& a1, Column<Lanes>& a2,
                     Column<Lanes>& a3, Column<Lanes>& a4, Column<Lanes>& a5, Column<Lanes>& a6,
                     uint32_t k, uint32_t keys) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> seeds0("seeds0");
    Stream<Beat, 32> seeds1("seeds1");
    Stream<Residues<Lanes>, 64> entries0("entries0");
    Stream<Residues<Lanes>, 64> entries1("entries1");
    PQ_STAGE(deal_seeds<RunKeys>(source, k, keys, seeds0, seeds1));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds0, entries0));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds1, entries1));
    PQ_STAGE(deal_entries<Lanes>(a0, a1, a2, a3, a4, a5, a6, k, keys, entries0, entries1));
    PQ_JOIN();
  }
};

template <unsigned Lanes, unsigned RunKeys>
struct Matrix<Lanes, 4, RunKeys> {
  static void expand(Stream<Beat>& source, Column<Lanes>& a0, Column<Lanes>& a1, Column<Lanes>& a2,
                     Column<Lanes>& a3, Column<Lanes>& a4, Column<Lanes>& a5, Column<Lanes>& a6,
                     uint32_t k, uint32_t keys) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> seeds0("seeds0");
    Stream<Beat, 32> seeds1("seeds1");
    Stream<Beat, 32> seeds2("seeds2");
    Stream<Beat, 32> seeds3("seeds3");
    Stream<Residues<Lanes>, 64> entries0("entries0");
    Stream<Residues<Lanes>, 64> entries1("entries1");
    Stream<Residues<Lanes>, 64> entries2("entries2");
    Stream<Residues<Lanes>, 64> entries3("entries3");
    PQ_STAGE(deal_seeds<RunKeys>(source, k, keys, seeds0, seeds1, seeds2, seeds3));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds0, entries0));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds1, entries1));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds2, entries2));
    PQ_STAGE(sample_entries<EntryRule, Lanes>(seeds3, entries3));
    PQ_STAGE(deal_entries<Lanes>(a0, a1, a2, a3, a4, a5, a6, k, keys, entries0, entries1, entries2,
                                 entries3));
    PQ_JOIN();
  }
};

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
