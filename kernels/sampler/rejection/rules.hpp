// The trials that take any centre and width. A Rule has
//
//   static uint64_t scale(Width, uint64_t hiding);  once for each target
//   static Proposal propose(AimedWords, Target);    once for each trial
//   kDepth, the cycles that propose takes
#pragma once

#include "kernels/interface/rejection_layout.hpp"
#include "kernels/sampler/rejection/base.hpp"
#include "kernels/sampler/rejection/half_normal.hpp"
#include "kernels/sampler/rejection/proposal.hpp"

namespace pqaccel {
namespace kernel {

using AimedWords = Words<layout::kAimedWords>;

// A layout::Aim, with what the trials derive from it.
struct Target {
  uint64_t center;
  uint64_t width;
  uint64_t inverse;
  uint64_t scale;  // of the chance to accept, Q63
  uint64_t floor;  // added to the sample, in the low half
};

// A division, and then the scale.
constexpr unsigned kTargetDepth = 64 + 4 + 2 * kWideProductDepth;

template <typename Rule>
PQ_INLINE Target target_for(uint64_t center, uint64_t width, uint64_t hiding, uint32_t floor) {
  const uint64_t inverse = inverse_mantissa(width);
  return {center & low_mask(56), width, inverse, Rule::scale(Width::of(width, inverse), hiding),
          floor};
}

// Sun's Algorithm 4. The target's width is k: the samples' width over the Base's.
template <typename Base, bool CanHideWidth = true>
struct GenericRule {
  static constexpr unsigned kDepth = 12 + 3 * kWideProductDepth;

  // Sun's C(sigma), which is ceil(k) / k times `hiding`.
  static PQ_INLINE uint64_t scale(Width k, uint64_t hiding) {
    const uint64_t ratio = k.divide<63>(uint64_t{k.ceiling()} << (61 - k.exponent));
    return hiding == 0 ? kOneQ63 : scaled_product<61, 63, 62>(ratio, hiding) << 2;
  }

  static PQ_INLINE Proposal propose(AimedWords words, Target target) {
    const Width k = Width::of(target.width, target.inverse);
    const BaseDraw base = Base::draw(words[0], static_cast<uint16_t>(words[1]));
    const bool positive = is_positive(words[1]);
    const SplitUniform y = split_uniform(words[2], high_half(words[1]), k.ceiling());

    // The cell starts at kx + sc, and `gap` short of an integer. Two is added to keep it positive.
    const uint64_t start = scaled_product<56, 4, 0>(k.fraction(), base.x) +
                           (positive ? 2 * kOneQ56 + target.center : 2 * kOneQ56 - target.center);
    const uint64_t gap = (0 - start) & low_mask(56);
    const uint32_t z =
        k.whole() * base.x + static_cast<uint32_t>((start + gap) >> 56) - 2 + y.integer;
    const bool in_cell = y.integer < k.whole() + (gap < k.fraction() ? 1 : 0);
    const bool repeats_center = all_of(positive, base.x == 0, y.integer == 0, gap == 0);

    // With w = d / k in Q60, the exponent is w (w + 2x) / 2 over the base's variance.
    const uint64_t w =
        k.divide<63>((uint64_t{y.integer} << (61 - k.exponent)) + (gap << 5 >> k.exponent));
    const uint64_t exponent =
        Base::over_variance(scaled_product<61, 64, 64>(w, (w >> 1) + (uint64_t{base.x} << 60)));
    return {target.floor + (positive ? z : 0 - z),
            refused_unless(all_of(base.valid, in_cell, !repeats_center), y.fraction), exponent,
            CanHideWidth ? target.scale : kOneQ63};
  }
};

// Falcon's SamplerZ, for widths below 2.
struct FalconRule {
  static constexpr unsigned kDepth = 8 + 2 * kWideProductDepth;

  static PQ_INLINE uint64_t scale(Width sigma, uint64_t least_width) {
    return sigma.divide<63>(least_width) << 2;
  }

  static PQ_INLINE Proposal propose(AimedWords words, Target target) {
    const unsigned z0 =
        tails_above(constants::kFalconTails, words[0], static_cast<uint16_t>(words[1]));
    const bool positive = is_positive(words[1]);
    const uint64_t from_center =
        (uint64_t{z0} << 56) + (positive ? kOneQ56 - target.center : target.center);
    const uint64_t exponent =
        excess(half_square(scaled_product<61, 64, 62>(from_center, target.inverse)),
               scaled_product<9, 64, 10>(z0 * z0, constants::kFalconBaseExponent));
    return {target.floor + (positive ? 1 + z0 : 0 - z0), words[2] >> 1, exponent, target.scale};
  }
};

// Sun's Algorithms 7 and 8 as one trial. With chance `peak` it proposes the integer nearest the
// centre; otherwise it rounds a normal away from that integer.
struct CosacRule {
  static constexpr unsigned kDepth = kHalfNormalDepth + 10 + 3 * kWideProductDepth;

  static PQ_INLINE uint64_t scale(Width /*sigma*/, uint64_t /*hiding*/) { return 0; }

  static PQ_INLINE Proposal propose(AimedWords words, Target target) {
    return round_normal(half_normal(words[0], words[1]), words[1], words[2], target);
  }

  static PQ_INLINE Proposal round_normal(uint64_t normal, Beat word1, Beat word2, Target target) {
    const Width sigma = Width::of(target.width, target.inverse);
    const uint64_t peak = sigma.divide<63>(constants::kInverseRootTwoPi) >> sigma.exponent;
    const uint64_t uniform = word2 >> 1;
    const bool at_peak = uniform < peak;

    // Positions are in units of 2^exponent, Q57, from an integer far to the left.
    constexpr uint64_t kOrigin = uint64_t{1} << 62;
    const unsigned point = 57 - sigma.exponent;
    const uint64_t center = kOrigin + (target.center << 1 >> sigma.exponent);
    const uint64_t nearest = (kOrigin >> point) + (target.center >> 55);
    const uint64_t x = scaled_product<53, 60, 51>(sigma.mantissa, normal);
    const uint64_t below = (center + (word1 % 2 == 1 ? x : 0 - x)) >> point;
    const uint64_t away = below + (below >= nearest ? 1 : 0);
    const uint64_t z = at_peak ? nearest : away;

    const uint64_t t = sigma.divide<63>(distance(z << point, center) << 1);
    const uint64_t exponent = excess(half_square(t), half_square(at_peak ? 0 : normal << 1));
    const uint64_t scale = scaled_product<64, 64, 63>(at_peak ? peak : kOneQ63, kOneQ63 - peak);
    return {target.floor + low_half(z - (kOrigin >> point)), at_peak ? uniform : uniform - peak,
            exponent, scale};
  }
};

}  // namespace kernel
}  // namespace pqaccel
