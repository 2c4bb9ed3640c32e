// The rejection samplers that work from a table for one width, about an integer centre. Each is a
// Trial of kernels/sampler/trials.hpp.
#pragma once

#include "kernels/interface/rejection_layout.hpp"
#include "kernels/sampler/rejection/base.hpp"
#include "kernels/sampler/rejection/proposal.hpp"

namespace pqaccel {
namespace kernel {

PQ_INLINE uint32_t signed_sample(uint32_t center, uint32_t magnitude, Beat word1) {
  return is_positive(word1) ? center + magnitude : center - magnitude;
}

// It must be refused, or zero would count twice.
PQ_INLINE bool is_minus_zero(uint32_t magnitude, Beat word1) {
  return all_of(!is_positive(word1), magnitude == 0);
}

// Reads `Count` tables of 16 beats.
template <unsigned Count, typename Owner>
PQ_INLINE void load_sixteens(Stream<Beat>& data, TwoPortBanks<Beat, Count, 16, Owner>& tables) {
  PQ_LOOP(load_sixteens)
  for (unsigned i = 0; i != 16 * Count; ++i) {
    PQ_PIPELINE;
    const Beat beat = data.read();
    PQ_UNROLLED for (unsigned table = 0; table < Count; ++table) {
      tables.store_if(table == i / 16, table, i % 16, beat);
    }
  }
}

// The sampler of BLISS: kx + y passes if a coin for each hexadecimal digit of y (y + 2kx) does.
class BernoulliTrial {
 public:
  static constexpr unsigned kWords = layout::kBernoulliWords;
  static constexpr unsigned kDepth = 12 + 2 * kWideProductDepth;

  PQ_INLINE void load(Stream<Beat>& data) {
    const Beat sizes = data.read();
    k_ = low_half(sizes) & low_mask(kBits);
    least_leftover_ = high_half(sizes);
    center_ = low_half(data.read());
    skip_beats(data, 6);
    load_sixteens(data, coins_);
  }

  PQ_INLINE Beat operator()(Words<kWords> words) {
    const uint32_t kx =
        k_ * tails_above(constants::kBinaryTails, words[0], static_cast<uint16_t>(words[1]));
    const Beat spread = scaled_product<32, kBits, 0>(high_half(words[1]), k_);
    const uint32_t y = high_half(spread);
    const uint32_t j = y * (y + 2 * kx);
    bool accepted = all_of(low_half(spread) >= least_leftover_, !is_minus_zero(kx + y, words[1]));
    PQ_UNROLLED for (unsigned row = 0; row < layout::kBernoulliRows; ++row) {
      accepted &= words[2 + row] >> 1 < coins_.at(row, j >> 4 * row & 15);
    }
    return outcome(static_cast<int32_t>(signed_sample(center_, kx + y, words[1])), accepted);
  }

 private:
  static constexpr int kBits = bit_length(layout::kMaxBernoulliK);

  uint32_t k_;
  uint32_t least_leftover_;
  uint32_t center_;
  TwoPortBanks<Beat, layout::kBernoulliRows, 16, BernoulliTrial> coins_;
};

// A uniform point of a uniform rectangle passes if it lies under the curve, which is always
// evaluated: the usual shortcut for inner points would reveal them.
class ZigguratTrial {
 public:
  static constexpr unsigned kWords = layout::kZigguratWords;
  static constexpr unsigned kDepth = 8 + 3 * kWideProductDepth + kVerdictDepth;

  PQ_INLINE void load(Stream<Beat>& data) {
    const Beat width = data.read();
    sigma_ = Width::of(width, data.read());
    center_ = low_half(data.read());
    skip_beats(data, 5);
    load_sixteens(data, tables_);
  }

  PQ_INLINE Beat operator()(Words<kWords> words) { return verdict(propose(words)); }

  PQ_INLINE Proposal propose(Words<kWords> words) {
    const unsigned rectangle = words[1] % layout::kZigguratRectangles;
    const SplitUniform x =
        split_uniform(words[0], high_half(words[1]), low_half(tables_.at(kColumns, rectangle)));
    const uint64_t y = tables_.at(kFloors, rectangle) +
                       scaled_product<63, 63, 63>(x.fraction, tables_.at(kHeights, rectangle));
    const uint64_t t = sigma_.divide<63>(uint64_t{x.integer} << (58 - sigma_.exponent));
    return {signed_sample(center_, x.integer, words[1]),
            refused_unless(!is_minus_zero(x.integer, words[1]), y), half_square(t), kOneQ63};
  }

 private:
  enum Table : unsigned { kColumns, kFloors, kHeights, kTables };

  Width sigma_;
  uint32_t center_;
  TwoPortBanks<Beat, kTables, layout::kZigguratRectangles, ZigguratTrial> tables_;
};

}  // namespace kernel
}  // namespace pqaccel
