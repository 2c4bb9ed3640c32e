// ML-KEM's matrix (FIPS 203, algorithm 7) at four candidates a cycle, from one Keccak core.
#pragma once

#include "kernels/scheme/ml_kem/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

constexpr unsigned kBlockCandidates = 64 * kShake128RateBeats / kQBits;
constexpr unsigned kBlockRows = kBlockCandidates / kRowWidth;

// A seed and two indices are one block, so absorbing them is a load of the state.
PQ_INLINE void start_entry(KeccakState& state, const Seed& seed, unsigned first, unsigned second) {
  state.fill(0);
  PQ_UNROLLED for (unsigned i = 0; i < kSeedBeats; ++i) {
    PQ_HLS(UNROLL);
    state[i] = seed[i];
  }
  state[kSeedBeats] = first | second << 8 | layout::kShakeSuffix << 16;
  state[kShake128RateBeats - 1] = Beat{1} << 63;
}

// How many of a row's candidates are below q. A look-up keeps the sums that use it short.
PQ_INLINE unsigned count_residues(Beat row) {
  constexpr uint64_t kOnesInNibble = 0x4332322132212110;
  unsigned below = 0;
  PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
    PQ_HLS(UNROLL);
    below |= unsigned{residue_at(row, lane) < kQ} << lane;
  }
  return kOnesInNibble >> (4 * below) & 7;
}

// Cuts the state's output block into rows of candidates, and counts those that are below q.
PQ_INLINE unsigned cut_block(const KeccakState& state, Registers<Beat, kBlockRows>& rows) {
  unsigned residues = 0;
  PQ_UNROLLED for (unsigned i = 0; i < kBlockRows; ++i) {
    PQ_HLS(UNROLL);
    const unsigned beat = kRowWidth * kQBits * i / 64, offset = kRowWidth * kQBits * i % 64;
    const Beat bits = state[beat] >> offset | state[beat + 1] << 1 << (63 - offset);
    rows[i] = 0;
    PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
      PQ_HLS(UNROLL);
      rows[i] |= in_lane(bits >> (kQBits * lane), lane);
    }
    residues += count_residues(rows[i]);
  }
  return residues;
}

// A stage: for each key's seed, as many whole blocks as each entry needs. A block is counted at
// once, so the next permutation is known, and runs while the block is sent.
template <bool Transposed>
void squeeze_matrix(Stream<Beat>& seeds, Stream<Beat>& candidates, uint32_t count) {
  const Mode mode = read_mode(seeds);
  write_if(true, candidates, mode_beat(mode));
  PQ_LOOP(squeeze_matrices)
  for (uint32_t key = 0; key < key_count(mode, count); ++key) {
    Seed seed;
    read_beats(seeds, seed);
    KeccakState state;
    state.fill(0);
    Registers<Beat, kBlockRows> block;
    block.fill(0);
    unsigned row = 0, column = 0, found = 0;
    bool starts_entry = true, has_block = false;
    PQ_LOOP(squeeze_blocks)
    while (true) {
      if (starts_entry) {
        start_entry(state, seed, Transposed ? row : column, Transposed ? column : row);
      }
      uint8_t lfsr = 1;
      PQ_LOOP(permute_and_send)
      for (unsigned i = 0; i < kKeccakRounds; ++i) {
        PQ_PIPELINE;
        keccak_round(state, next_round_constant(lfsr));
        // Shifting the block, unlike indexing it, leaves this loop one cycle deep.
        write_if(has_block, candidates, block[0]);
        PQ_UNROLLED for (unsigned j = 1; j < kBlockRows; ++j) block[j - 1] = block[j];
      }
      PQ_UNROLLED for (unsigned i = 0; i < kBlockRows - kKeccakRounds; ++i) {
        PQ_HLS(UNROLL);
        write_if(has_block, candidates, block[i]);
      }
      if (row == mode.rank) break;
      found = (starts_entry ? 0 : found) + cut_block(state, block);
      has_block = true;
      starts_entry = found >= kN;
      const bool ends_row = all_of(starts_entry, column + 1 == mode.rank);
      row += ends_row ? 1 : 0;
      column = ends_row ? 0 : column + (starts_entry ? 1 : 0);
    }
  }
}

// Removes the lowest lanes, or all of them.
PQ_INLINE Beat drop_lanes(Beat row, unsigned lanes) {
  return lanes >= kRowWidth ? 0 : row >> (kFieldBits * lanes % 64);
}

PQ_INLINE uint64_t entry_count(const Mode& mode, uint32_t count) {
  return uint64_t{key_count(mode, count)} * (mode.rank * mode.rank);
}

// A stage: gathers the candidates that are below q into rows. It writes a beat in every cycle.
// After each block, `marks` tells which of those are the entry's rows, and whether the entry is
// complete.
inline void keep_residues(Stream<Beat>& candidates, Stream<Beat>& rows, Stream<Beat>& marks,
                          uint32_t count) {
  const Mode mode = read_mode(candidates);
  marks.write(mode_beat(mode));
  const uint64_t entries = entry_count(mode, count);
  Beat recent = 0;  // the last four residues
  unsigned kept = 0;
  PQ_LOOP(sift_blocks)
  for (uint64_t entry = 0; entry < entries;) {
    uint32_t whole = 0;
    PQ_LOOP(sift_rows)
    for (unsigned i = 0; i < kBlockRows; ++i) {
      PQ_PIPELINE;
      const Beat offered = candidates.read();
      Beat residues = 0;  // in its top lanes
      PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
        const uint32_t candidate = residue_at(offered, lane);
        const Beat appended = residues >> kFieldBits | in_lane(candidate, kRowWidth - 1);
        residues = candidate < kQ ? appended : residues;
      }
      const unsigned added = count_residues(offered);
      kept += added;
      const unsigned beyond = kept % kRowWidth;  // the residues past the last whole row
      const Beat older = drop_lanes(recent, (added - beyond) % 8);
      recent = drop_lanes(recent, added) | residues;
      rows.write(older | recent << (kFieldBits * beyond));
      whole |= uint32_t{all_of(beyond < added, kept < kN + kRowWidth)} << i;
    }
    const bool complete = kept >= kN;
    marks.write(join_halves(whole, complete ? 1 : 0));
    entry += complete ? 1 : 0;
    kept = complete ? 0 : kept;
  }
}

// A stage: passes on the marked rows. Knowing them beforehand keeps the output's handshake off the
// path through the comparisons.
inline void drop_gaps(Stream<Beat>& marks, Stream<Beat>& rows, Stream<Beat>& matrix,
                      uint32_t count) {
  const uint64_t entries = entry_count(read_mode(marks), count);
  PQ_LOOP(drop_gaps)
  for (uint64_t entry = 0; entry < entries;) {
    const Beat mark = marks.read();
    uint32_t whole = low_half(mark);
    PQ_LOOP(pass_rows)
    for (unsigned i = 0; i < kBlockRows; ++i, whole >>= 1) {
      PQ_PIPELINE;
      write_if((whole & 1) != 0, matrix, rows.read());
    }
    entry += high_half(mark);
  }
}

// The spectra of each key's matrix, row by row, from the mode and each key's seed.
template <bool Transposed>
void sample_matrix(Stream<Beat>& seeds, Stream<Beat>& matrix, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> candidates("candidates");
  Stream<Beat, 64> gapped_rows("gapped_rows");
  Stream<Beat, 4> marks("marks");
  PQ_STAGE(squeeze_matrix<Transposed>(seeds, candidates, count));
  PQ_STAGE(keep_residues(candidates, gapped_rows, marks, count));
  PQ_STAGE(drop_gaps(marks, gapped_rows, matrix, count));
  PQ_JOIN();
}

template <typename Rows>
PQ_INLINE void store_and_send(Stream<Beat>& in, Rows& stored, unsigned first, unsigned count,
                              Stream<Beat>& out) {
  PQ_LOOP(store_and_send)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE;
    const Beat row = in.read();
    stored.store(first + i, row);
    out.write(row);
  }
}

// A stage: the matrix and then t, for every item. A shared key is expanded only once.
inline void replay_key(Stream<Beat>& t_rows, Stream<Beat>& matrix, Stream<Beat>& key_rows,
                       uint32_t count) {
  struct Key;
  Ram<Beat, (kMaxRank + 1) * kMaxRank * kRows, Key> stored;
  const Mode mode = read_mode(t_rows);
  const unsigned vector_rows = mode.rank * kRows, matrix_rows = mode.rank * vector_rows;
  PQ_LOOP(replay_keys)
  for (uint32_t item = 0; item < count; ++item) {
    if (brings_key(mode, item)) {
      store_and_send(matrix, stored, 0, matrix_rows, key_rows);
      store_and_send(t_rows, stored, matrix_rows, vector_rows, key_rows);
    } else {
      send_range(stored, 0, matrix_rows + vector_rows, key_rows);
    }
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
