// Steps 4 to 8 of signing: the stages that follow the products a1 * y and a2 * y.
#pragma once

#include "kernels/scheme/tesla/challenge.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// A pair of v1, and above it one of v2.
template <typename Set>
using Quad = Row<Set::kQBits, 4>;

// A stage.
template <typename Set>
void round_products(Stream<Pair<Set>>& first, Stream<Pair<Set>>& second, Stream<Beat>& highs,
                    Stream<Quad<Set>>& committed, uint32_t count) {
  BitPacker<16> packer;
  PQ_LOOP(round_products)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE;
    const Pair<Set> v1 = first.read(), v2 = second.read();
    Quad<Set> both = Quad<Set>::zero();
    PQ_UNROLLED for (unsigned side = 0; side < 2; ++side) {
      both.put(side, v1[side]);
      both.put(2 + side, v2[side]);
    }
    committed.write(both);
    packer.write(highs, high_parts<Set>(v1[0], v2[0]) | high_parts<Set>(v1[1], v2[1]) << 8);
  }
}

// The tag is 1 for the challenge's hash, whose input is the commitment.
struct CommitmentPort {
  Registers<Beat, kSeedBeats + 1> commitment;  // the last is a spare
  bool rehashes;

  PQ_INLINE Beat read(bool wanted, unsigned index, Stream<Beat>& jobs,
                      Stream<Beat>& /*commitments*/, Stream<Beat>& /*coins*/) const {
    const Beat given = read_if(all_of(wanted, !rehashes), jobs);
    return rehashes ? commitment.get(index % kSeedBeats) : given;
  }

  PQ_INLINE void write(bool valid, unsigned index, unsigned tag, Beat beat, Stream<Beat>& /*jobs*/,
                       Stream<Beat>& commitments, Stream<Beat>& coins) {
    commitment.set(all_of(valid, tag == 0) ? index : kSeedBeats, beat);
    write_if(all_of(valid, tag == 0), commitments, beat);
    write_if(all_of(valid, tag != 0), coins, beat);
  }
};

// A stage. Hashes each job into a commitment, and that into its challenge's coins, in ten turns.
inline void commit(Stream<Beat>& jobs, Stream<Beat>& commitments, Stream<Beat>& coins) {
  Sponge<kShake256RateBeats> sponge;
  CommitmentPort port;
  port.commitment.fill(0);
  port.rehashes = false;
  HashBlocks blocks;
  PQ_LOOP(commit)
  for (Beat job = jobs.read(); job != kEndOfHashes;
       job = port.rehashes ? kChallengeJob : jobs.read()) {
    blocks.start(job, port.rehashes ? 1 : 0);
    PQ_LOOP(commitment_blocks)
    while (!blocks.ended() || sponge.holds_output()) {
      sponge.turn(blocks.next(), port, jobs, commitments, coins);
    }
    port.rehashes = !port.rehashes;
  }
}

// For multiply_by_challenges: s, e1 and e2, each raised by a bias that no CDT's sample reaches.
template <typename Set>
struct SecretTerms {
  static constexpr unsigned kBias = layout::kTeslaCdtEntries, kProductDepth = 0;
  using Column = Row<log2_ceil(2 * kBias), 3>;
  using Products = Row<Column::kFieldBits + bit_length(Set::kOmega), 6>;

  static PQ_INLINE uint32_t field(Beat column, unsigned row, bool negated) {
    const uint32_t secret = low_half(column >> (16 * row));
    return negated ? kBias - secret : kBias + secret;
  }
  static PQ_INLINE uint32_t product(uint32_t sum) { return sum; }
  static PQ_INLINE int32_t centred(uint32_t sum) {
    return static_cast<int32_t>(sum - Set::kOmega * kBias);
  }
};

// A stage. Packs every z in full, and then says whether it is accepted: stopping early would tell
// which coefficient failed.
template <typename Set>
void respond(Stream<FieldPair<Set>>& fields, Stream<Quad<Set>>& committed,
             Stream<typename SecretTerms<Set>::Products>& products, Stream<Beat>& responses,
             Stream<Beat>& verdicts, uint32_t count) {
  using Terms = SecretTerms<Set>;
  BitPacker<2 * Set::kZBits> packer;
  bool accepted = true;
  PQ_LOOP(respond)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE_OF(1, 7);
    const FieldPair<Set> y = fields.read();
    const Quad<Set> v = committed.read();
    const typename Terms::Products by_c = products.read();
    FieldPair<Set> z = FieldPair<Set>::zero();
    bool safe = true;
    PQ_UNROLLED_ALWAYS for (unsigned side = 0; side < 2; ++side) {
      const uint32_t field = y[side] + Terms::centred(by_c[side]);
      safe = all_of(safe, is_safe<Set>(y[side], field, v[side], Terms::centred(by_c[2 + side]),
                                       v[2 + side], Terms::centred(by_c[4 + side])));
      z.put(side, field);
    }
    packer.write(responses, z.packed);
    const bool ends = i % kPairs == kPairs - 1;
    accepted = all_of(accepted, safe);
    write_if(ends, verdicts, accepted ? 1 : 0);
    accepted = ends ? true : accepted;
  }
}

// A stage. Drops the rejected attempts, so that none goes any further.
template <typename Set>
void sift_attempts(Stream<Beat>& verdicts, Stream<Beat>& responses, Stream<Beat>& commitments,
                   Stream<Beat>& candidates, uint32_t count) {
  PQ_LOOP(sift_attempts)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat verdict = verdicts.read();
    candidates.write(verdict);
    PQ_LOOP(pass_signature)
    for (unsigned i = 0; i != kSignatureBeats; ++i) {
      PQ_PIPELINE;
      const bool in_z = i < response_beats<Set>(), in_commitment = i >= kResponseFieldBeats;
      const Beat z = read_if(in_z, responses), commitment = read_if(in_commitment, commitments);
      write_if(verdict != 0, candidates, in_z ? z : in_commitment ? commitment : 0);
    }
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
