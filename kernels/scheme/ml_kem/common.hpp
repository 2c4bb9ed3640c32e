// What ML-KEM's stages share (docs/standards.md). A launch has fewer than 2^19 items.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/interface/ml_kem_layout.hpp"
#include "kernels/sampler/uniform.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

constexpr unsigned kN = layout::kMlKemN;
constexpr unsigned kQ = layout::kMlKemQ;
constexpr unsigned kQBits = bit_length(kQ);
#ifdef PQ_LEVEL
constexpr bool kOneLevel = true;
constexpr unsigned kMaxRank = PQ_LEVEL / kN;
#else
constexpr bool kOneLevel = false;
constexpr unsigned kMaxRank = layout::kMlKemMaxRank;
#endif
constexpr unsigned kRowWidth = 4;
constexpr unsigned kRows = kN / kRowWidth;  // of a polynomial
constexpr unsigned kSeedBytes = layout::kMlKemSeedBytes;
constexpr unsigned kSeedBeats = kSeedBytes / 8;
constexpr unsigned kPolynomialBeats = layout::kMlKemPolynomialBytes / 8;

using Ring = NttRing<kQ, kN, layout::kMlKemRoot, 7>;
using Residues = Row<kQBits, kRowWidth>;
using MatrixRule = UniformRule<kQ, kQBits>;
using Mode = layout::MlKemMode;
using Seed = Registers<Beat, kSeedBeats>;

constexpr unsigned noise_beats(unsigned eta) { return 2 * eta * kN / 64; }

// Each is a product of a key's matrix and a vector: A s, (A^T; t^T) y, and s^T u.
enum Operation : unsigned { kGenerate, kEncrypt, kDecrypt };

// What a launch asks of a stage. It is the first word of a stream, unless the stage says otherwise.
struct Plan {
  uint32_t word;

  // From a Mode's first beat, with every field forced into its range.
  static PQ_INLINE Plan of(Beat mode, Operation operation) {
    const unsigned rank = (mode & 4) != 0 ? 4 : 2 + (mode & 1);
    const unsigned per_item = operation == kGenerate ? 1 : mode >> 32 & 1;
    const Plan plan{rank | low_half((mode >> 5 & 8) | (mode >> 12 & 16) | (mode >> 19 & 32)) |
                    per_item << 6 | operation << 7};
    return plan.with_columns(0, plan.rank());
  }

  PQ_INLINE Plan doing(Operation operation) const { return {(word & ~(3U << 7)) | operation << 7}; }
  PQ_INLINE Plan with_columns(unsigned first, unsigned columns) const {
    return {(word & 511) | first << 9 | columns << 12};
  }

  PQ_INLINE unsigned rank() const { return kOneLevel ? kMaxRank : word & 7; }
  PQ_INLINE unsigned eta1() const { return 2 + (kOneLevel ? kMaxRank == 2 : word >> 3 & 1); }
  PQ_INLINE unsigned du() const { return 10 + (kOneLevel ? kMaxRank == 4 : word >> 4 & 1); }
  PQ_INLINE unsigned dv() const { return 4 + (kOneLevel ? kMaxRank == 4 : word >> 5 & 1); }
  PQ_INLINE bool key_per_item() const { return (word >> 6 & 1) != 0; }
  PQ_INLINE bool is(Operation operation) const { return (word >> 7 & 3) == operation; }
  // The part of the matrix that this stream serves.
  PQ_INLINE unsigned first_column() const { return word >> 9 & 7; }
  PQ_INLINE unsigned columns() const { return word >> 12 & 7; }

  // An item's polynomials: in the product, and through the forward NTT.
  PQ_INLINE unsigned height() const { return is(kDecrypt) ? 1 : rank() + (is(kEncrypt) ? 1 : 0); }
  PQ_INLINE unsigned operands() const { return is(kGenerate) ? 2 * rank() : rank(); }

  // A shared key travels with the first item.
  PQ_INLINE bool brings_key(uint32_t item) const { return !all_of(!key_per_item(), item != 0); }
  PQ_INLINE uint32_t keys(uint32_t count) const {
    return key_per_item() ? count : smaller(count, 1);
  }

  // For the sizes in bytes.
  PQ_INLINE Mode mode() const {
    return {uint8_t(rank()), uint8_t(eta1()), uint8_t(du()), uint8_t(dv()), key_per_item(), {}};
  }
};

PQ_INLINE Plan read_plan(Stream<Beat>& in) { return {low_half(in.read())}; }
PQ_INLINE Plan read_plan(Stream<Residues>& in) { return {low_half(in.read().packed)}; }
PQ_INLINE void write_plan(Stream<Beat>& out, Plan plan) { out.write(plan.word); }
PQ_INLINE void write_plan(Stream<Residues>& out, Plan plan) {
  out.write(Residues{Residues::Packed(plan.word)});
}

template <typename In, typename Out>
PQ_INLINE Plan pass_plan(Stream<In>& in, Stream<Out>& out) {
  const Plan plan = read_plan(in);
  write_plan(out, plan);
  return plan;
}

// The place after `at` in a cycle of `period`. With it, one loop walks a whole launch, and so
// never drains between items.
PQ_INLINE unsigned next_place(unsigned at, unsigned period) {
  return at + 1 == period ? 0 : at + 1;
}

// Of every `period` words, the left stream gets all but those from `gap` up to `gap_end`, and the
// right stream those from `right_start` on.
struct Deal {
  unsigned period, gap, gap_end, right_start;
};

template <typename T>
PQ_INLINE void deal_words(Stream<T>& in, Stream<T>& left, Stream<T>& right, uint32_t periods,
                          Deal deal) {
  const uint32_t words = periods * deal.period;
  unsigned at = 0;
  PQ_LOOP(deal_words)
  for (uint32_t i = 0; i != words; ++i) {
    PQ_PIPELINE;
    const T word = in.read();
    write_if(!all_of(at >= deal.gap, at < deal.gap_end), left, word);
    write_if(at >= deal.right_start, right, word);
    at = next_place(at, deal.period);
  }
}

PQ_INLINE void copy_to_both(Stream<Beat>& in, Stream<Beat>& left, Stream<Beat>& right,
                            unsigned beats) {
  PQ_LOOP(copy_to_both)
  for (unsigned i = 0; i != beats; ++i) {
    PQ_PIPELINE;
    const Beat beat = in.read();
    left.write(beat);
    right.write(beat);
  }
}

// Passes over the rest of the shared block, as far as the first item's key.
PQ_INLINE void skip_to_key(Stream<Beat>& in, Plan plan, unsigned key_bytes, uint32_t count) {
  const unsigned unused = plan.key_per_item() ? kSeedBeats : count == 0 ? key_bytes / 8 : 0;
  skip_beats(in, beats_of<Mode>() - 1 + unused);
}

PQ_INLINE unsigned padding_beats(unsigned bytes) {
  return (layout::padded_bytes(bytes) - bytes) / 8;
}

// H of FIPS 203, for the public key that follows it.
PQ_INLINE Beat key_digest_job(Plan plan) {
  return hash_job(kSha3Of256Bits, plan.mode().ek_bytes(), kSeedBeats);
}

// Beat `index` of a MlKemResult. `secret` counts only in the first kSeedBeats.
PQ_INLINE Beat result_beat(unsigned index, Beat secret, bool valid) {
  const Beat status = valid ? layout::kOk : layout::kInvalid;
  return all_of(valid, index < kSeedBeats) ? secret : index == kSeedBeats ? status : 0;
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
