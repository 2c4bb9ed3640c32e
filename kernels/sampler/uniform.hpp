// Polynomials of 256 uniform residues from SHAKE128, by rejection: the matrix entries of ML-KEM
// (FIPS 203, algorithm 7) and ML-DSA (FIPS 204, algorithm 30). They are public, so the time may
// depend on them. An entry takes 28 cycles for each of its blocks.
#pragma once

#include "kernels/hls/row.hpp"
#include "kernels/io/bit_packing.hpp"
#include "kernels/io/row_packing.hpp"
#include "kernels/prng/sponge.hpp"

namespace pqaccel {
namespace kernel {

// Candidates lie `Stride` bits apart, which divides 48.
template <uint32_t Q, unsigned Stride>
struct UniformRule {
  static constexpr unsigned kLength = 256;
  static constexpr unsigned kStride = Stride;
  static constexpr unsigned kBits = bit_length(Q);
  static constexpr unsigned kBlockCandidates = 64 * kShake128RateBeats / Stride;
  // No entry takes fewer blocks, and under one in a hundred takes more.
  static constexpr unsigned kBlocks = divide_up(kLength, kBlockCandidates);
  static_assert(kBlocks >= 3, "the sponge must not reach the entry after next");

  static PQ_INLINE bool accepts(Beat candidate) { return (candidate & low_mask(kBits)) < Q; }
};

// 32 bytes of seed, and then two of position.
constexpr unsigned kEntrySeedBytes = 34;
constexpr unsigned kEntrySeedBeats = 5;

// The seeds of two entries, each in its half.
constexpr unsigned kSeedHalfBeats = 8;
using EntrySeeds = TwoPortRam<Beat, 2 * kSeedHalfBeats, SpongeBlock>;

// Keeps the seeds, and counts the residues that leave the sponge.
template <typename Rule>
struct EntryPort {
  PQ_INLINE EntryPort() { group.fill(0); }

  PQ_INLINE Beat read(bool wanted, unsigned index, EntrySeeds& seeds, Stream<Beat>& in,
                      Stream<Beat>& /*out*/) const {
    const unsigned at = kSeedHalfBeats * half + index % kSeedHalfBeats;
    const bool takes = all_of(wanted, fetches);
    const Beat fresh = read_if(takes, in), kept = seeds[at];
    seeds.store_if(takes, at, fresh);
    return takes ? fresh : kept;
  }

  PQ_INLINE void write(bool valid, unsigned /*index*/, unsigned /*tag*/, Beat beat,
                       EntrySeeds& /*seeds*/, Stream<Beat>& /*in*/, Stream<Beat>& out) {
    write_if(valid, out, beat);
    group.set(phase, beat);
    unsigned residues = 0;
    PQ_UNROLLED for (unsigned at = 0; at < 192; at += Rule::kStride) {
      residues += Rule::accepts(beat_across(group[at / 64], group[(at / 64 + 1) % 3], at % 64));
    }
    found += all_of(valid, phase == 2) ? residues : 0;
    phase = phase == 2 ? 0 : phase + 1;
  }

  Registers<Beat, 3> group;  // three beats hold whole candidates
  unsigned half = 0, phase = 0, found = 0;
  bool fetches = false;
};

// A stage: exactly the blocks that each entry needs. It goes on to the next entry before it knows,
// and in the rare case that the blocks were too few, it drops that work and hashes the seed again.
template <typename Rule>
void squeeze_entries(Stream<Beat>& seeds, Stream<Beat>& blocks) {
  Sponge<kShake128RateBeats> sponge;
  EntrySeeds kept;
  EntryPort<Rule> port;
  PQ_LOOP(squeeze_runs)
  for (uint32_t entries = 1; entries != 0;) {
    entries = low_half(seeds.read());
    blocks.write(entries);
    uint32_t entry = 0, fetched = 0, finished = 0;
    unsigned block = 0, skipped = 0;
    unsigned sent = 0, too_few = 0;  // blocks of the first unfinished entry
    PQ_LOOP(squeeze_blocks)
    while (finished != entries) {
      const bool starts = all_of(entry != entries, block == 0);
      const bool gives = all_of(entry != entries, block >= skipped);
      port.half = entry % 2;
      port.fetches = all_of(starts, entry == fetched);
      fetched += port.fetches ? 1 : 0;
      const SpongeBlock next{
          kShake128, starts, starts ? kEntrySeedBytes : 0, starts, gives ? kShake128RateBeats : 0,
          0};
      sent += sponge.turn(next, port, kept, seeds, blocks) ? 1 : 0;
      if (all_of(entry != entries, ++block == larger(Rule::kBlocks, skipped + 1))) {
        ++entry;
        block = skipped = 0;
      }
      if (port.found >= Rule::kLength) {
        ++finished;
        port.found = sent = too_few = 0;
      } else if (all_of(sent >= Rule::kBlocks, sent != too_few)) {
        sponge.discard_output();
        entry = finished;
        block = 0;
        too_few = skipped = sent;
      }
    }
  }
}

// Moves the residues among `Count` candidates, four at most, to the front. Returns how many.
template <typename Rule, unsigned Count, unsigned Lanes>
PQ_INLINE unsigned close_ranks(Beat candidates, Registers<uint32_t, Lanes>& residues) {
  constexpr uint64_t kOnesInNibble = 0x4332322132212110;
  residues.fill(0);
  unsigned accepted = 0;
  PQ_UNROLLED for (unsigned i = 0; i < Count; ++i) {
    const Beat candidate = candidates >> (Rule::kStride * (Count - 1 - i)) & low_mask(Rule::kBits);
    const bool accepts = Rule::accepts(candidate);
    PQ_UNROLLED for (unsigned j = i; j > 0; --j) residues[j] =
        accepts ? residues[j - 1] : residues[j];
    residues[0] = accepts ? low_half(candidate) : residues[0];
    accepted |= unsigned{accepts} << i;
  }
  return kOnesInNibble >> (4 * accepted) & 7;
}

// A stage: gathers the residues of each entry's blocks into rows.
template <typename Rule, unsigned Lanes>
void sift_entries(Stream<Beat>& blocks, Stream<Row<Rule::kBits, Lanes>>& rows) {
  constexpr unsigned kTake = smaller(Lanes, 48 / Rule::kStride);
  constexpr unsigned kSteps = Rule::kBlockCandidates / kTake;
  Registers<uint32_t, Lanes> waiting;  // the start of the next row
  waiting.fill(0);
  unsigned kept = 0, used = 0;  // residues and blocks of the current entry
  PQ_LOOP(sift_runs)
  for (uint32_t left = low_half(blocks.read()); left != 0;) {
    // These blocks are sure to come, so the loop's end does not wait for its comparisons.
    const uint32_t steps = (left * Rule::kBlocks - smaller(used, Rule::kBlocks - 1)) * kSteps;
    BitUnpacker<kTake * Rule::kStride> candidates;
    unsigned step = 0;
    PQ_LOOP(sift_candidates)
    for (uint32_t i = 0; i != steps; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const Beat offered = candidates.read(blocks);
      Registers<uint32_t, Lanes> fresh;
      const unsigned accepted = close_ranks<Rule, kTake>(offered, fresh);
      const unsigned before = once_known(accepted, kept), at = before + accepted;
      const bool fills = ((at ^ before) & Lanes) != 0;
      auto row = Row<Rule::kBits, Lanes>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const uint32_t arriving = fresh.get((lane - before) % Lanes);
        const uint32_t residue = lane < before % Lanes ? waiting[lane] : arriving;
        row.put(lane, residue);
        waiting[lane] = fills ? arriving : residue;
      }
      write_if(all_of(fills, before < Rule::kLength), rows, row);
      const bool ends_block = step + 1 == kSteps;
      const bool ends_entry = all_of(ends_block, at >= Rule::kLength);
      step = ends_block ? 0 : step + 1;
      used = ends_entry ? 0 : once_known(at, used) + (ends_block ? 1 : 0);
      kept = ends_entry ? 0 : at;
      left -= ends_entry ? 1 : 0;
    }
    if (left == 0) left = low_half(blocks.read());
  }
}

// `seeds` brings runs: a count of entries below 2^23, and then kEntrySeedBeats for each. A count of
// zero ends them. Within a run, an entry's last two blocks wait for the next entry's seed.
template <typename Rule, unsigned Lanes>
void sample_entries(Stream<Beat>& seeds, Stream<Row<Rule::kBits, Lanes>>& rows) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 64> blocks("blocks");
  PQ_STAGE(squeeze_entries<Rule>(seeds, blocks));
  PQ_STAGE(sift_entries<Rule, Lanes>(blocks, rows));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
