#include "host/model/samplers/simd/rejection_trials.hpp"

#include "host/model/simd/compress.hpp"

namespace pqaccel::model::PQACCEL_UNIT {
namespace {

using constants::Tail;

// A falling table of 80-bit tails, for signed comparisons. Those that fit 63 bits take only one.
template <size_t rows>
struct BaseTable {
  static constexpr unsigned kShortBits = 63 - 16;  // in high64

  size_t long_rows = 0;
  uint64_t leading[rows] = {}, low16[rows] = {};

  explicit constexpr BaseTable(const Tail (&tails)[rows]) {
    for (size_t i = 0; i < rows; ++i) {
      const bool is_long = tails[i].high64 >> kShortBits != 0;
      long_rows += is_long ? 1 : 0;
      leading[i] = is_long ? tails[i].high64 ^ kTopBit : tails[i].high64 << 16 | tails[i].low16;
      low16[i] = tails[i].low16;
    }
  }
};

constexpr BaseTable kUnitBase(constants::kUnitTails);
constexpr BaseTable kBinaryBase(constants::kBinaryTails);
constexpr BaseTable kFalconBase(constants::kFalconTails);

// How many tails each 80-bit uniform is below.
template <size_t rows>
PQACCEL_INLINE void base_samples(const BaseTable<rows>& table, TrialWords words, Ways& counts) {
  Ways leading, low16;
  PQACCEL_EACH_WAY(way) {
    leading[way] = words(0, way) ^ kTopBit;
    low16[way] = words(1, way) & 0xffff;
    counts[way] = U64{};
  }
  for (size_t row = 0; row < table.long_rows; ++row) {
    PQACCEL_EACH_WAY(way) {
      const U64 bound =
          count_if_less(splat64(table.leading[row]), low16[way], splat64(table.low16[row]));
      counts[way] = count_if_less(counts[way], leading[way], bound);
    }
  }
  PQACCEL_EACH_WAY(way) {
    const U64 too_long = sign_mask(-(words(0, way) >> table.kShortBits));
    leading[way] = words(0, way) << 17 >> 1 | low16[way] | too_long >> 1;
  }
  for (size_t row = table.long_rows; row < rows; ++row) {
    PQACCEL_EACH_WAY(way) {
      counts[way] = count_if_less(counts[way], leading[way], splat64(table.leading[row]));
    }
  }
}

// Sun's Algorithm 5 in effect compares its bits with the sums of 2^-(i^2 + 1). 9 is a failure.
PQACCEL_INLINE U64 binary_base_sample(U64 word0, U64 word1) {
  U64 above{};
  uint64_t sum = 0;
  for (unsigned i = 0; i < 8; ++i) {
    sum += kTopBit >> (i * i);
    above = count_if_above(above, splat64(sum), word0);
  }
  return 9 - count_if_above(above, sum + (~word1 >> 15 & 1), word0);
}

PQACCEL_INLINE U64 positive_mask(U64 word1) { return sign_mask(word1 << 47); }

// The top bit is set if uniform < chance. A uniform with its own top bit set never passes.
PQACCEL_INLINE U64 passes(U64 uniform, U64 chance) { return (uniform - chance) & ~uniform; }

// Multiplies the 96-bit fraction (high, top of word1) by n; leaves the product's fraction in Q63.
PQACCEL_INLINE U64 uniform_below(U64 n, U64 high, U64 word1, U64& fraction) {
  const U64 middle = short_product(high, n) + (short_product(word1 >> 32, n) >> 32);
  const U64 top = short_product(high >> 32, n) + (middle >> 32);
  fraction = (top << 32 | (middle & 0xffffffff)) >> 1;
  return top >> 32;
}

// Signs a magnitude, and rejects minus zero.
PQACCEL_INLINE void attach_sign(U64 word1, U64& value, U64& accepted) {
  const U64 negative = ~positive_mask(word1);
  accepted &= ~(negative & (value - 1));
  value = negate_where(negative, value);
}

// table[index], reading the whole table.
PQACCEL_INLINE U64 look_up(const uint64_t (&table)[16], U64 index) {
  constexpr size_t kPerPick = kVectorBytes > 16 ? kLanes64 : 1;
  U64 picks[16 / kPerPick];
  PQACCEL_UNROLL
  for (size_t i = 0; i < 16 / kPerPick; ++i) {
#if PQACCEL_VECTOR_BYTES > 16
    const U32 halves = U32(index << 1 & 0xffffffff) | U32((index << 1 | 1) << 32);
    picks[i] = U64(pick_lanes(load<U32>(table + i * kPerPick), halves));
#else
    picks[i] = splat64(table[i]);
#endif
  }
  PQACCEL_UNROLL
  for (unsigned bit = __builtin_ctz(kPerPick); bit < 4; ++bit) {
    const U64 odd = sign_mask(index << (63 - bit));
    PQACCEL_UNROLL
    for (size_t i = 0; i < size_t{8} >> bit; ++i) {
      picks[i] = select(odd, picks[2 * i + 1], picks[2 * i]);
    }
  }
  return picks[0];
}

// The steps are short loops over the ways, so that the processor sees several chains at once.
template <bool binary>
void generic_trials(TrialWords words, const Targets& targets, bool scaled, Outcomes& out) {
  Ways x, y, uniforms, w, chances;
  const auto& k = targets.parts;
  PQACCEL_EACH_WAY(way) {
    y[way] = uniform_below(k[way].ceiling, words(2, way), words(1, way), uniforms[way]);
  }
  if (binary) {
    PQACCEL_EACH_WAY(way) x[way] = binary_base_sample(words(0, way), words(1, way));
  } else {
    base_samples(kUnitBase, words, x);
  }
  PQACCEL_EACH_WAY(way) {
    const U64 positive = positive_mask(words(1, way));
    const U64 start =
        low_product(x[way], k[way].fraction) + negate_unless(positive, targets.center[way]);
    const U64 gap = -start & kFractionMask;
    const U64 z = short_product(x[way], k[way].whole) + y[way] + ((start + gap) >> 56);
    out.value[way] = negate_unless(positive, z);
    const U64 in_cell = y[way] - k[way].whole + sign_mask(gap - k[way].fraction);
    const U64 repeats_center = positive & ((x[way] | y[way] | gap) - 1);
    out.accepted[way] = in_cell & ~(repeats_center | (binary ? 8 - x[way] : U64{}));
    w[way] = (y[way] << (61 - k[way].exponent)) + (gap << 5 >> k[way].exponent);
  }
  PQACCEL_EACH_WAY(way) w[way] = high_product(w[way], targets.inverse[way]);
  PQACCEL_EACH_WAY(way) {
    chances[way] = high_product(w[way], (w[way] >> 1) + (x[way] << 60));
    if (binary) chances[way] = high_product(chances[way] << 2, splat64(constants::kLn2 << 7));
  }
  exp_chances(chances, scaled ? targets.scale : nullptr);
  PQACCEL_EACH_WAY(way) out.accepted[way] &= uniforms[way] - chances[way];
}

void falcon_trials(TrialWords words, const Targets& targets, Outcomes& out) {
  Ways chances;
  falcon_proposals(words, targets, out.value, chances);
  PQACCEL_EACH_WAY(way) out.accepted[way] = passes(words(2, way) >> 1, chances[way]);
}

void cosac_trials(TrialWords words, const Targets& targets, Outcomes& out) {
  Ways normals, angles, chances, scales, uniforms;
  PQACCEL_EACH_WAY(way) {
    normals[way] = words(0, way);
    angles[way] = words(1, way);
  }
  half_normals(normals, angles, normals);
  for (size_t way = 0; way < kWays; ++way) {
    const U64 exponent = exponent_of(targets.width[way]), inverse = targets.inverse[way];
    const U64 peak = high_product(inverse, splat64(constants::kInverseRootTwoPi)) >> exponent;
    const U64 past_peak = (words(2, way) >> 1) - peak;
    const U64 at_peak = sign_mask(past_peak);
    uniforms[way] = past_peak + (at_peak & peak);
    scales[way] = select(at_peak, high_product(peak << 1, kTopBit - peak), kTopBit - peak);

    const U64 normal = normals[way] & ~at_peak;
    const U64 point = 57 - exponent;
    const U64 center = targets.center[way] << 1 >> exponent;
    const U64 nearest = targets.center[way] >> 55;
    const U64 x = high_product(mantissa_q63(targets.width[way]) >> 1, normal << 3);
    const U64 position = center + negate_where((words(1, way) & 1) - 1, x);
    const U64 floor = ((position ^ sign_mask(position)) >> point) ^ sign_mask(position);
    const U64 z = select(at_peak, nearest, floor + 1 + sign_mask(floor - nearest));
    out.value[way] = z;
    const U64 t = high_product(absolute((z << point) - center) << 1, inverse);
    chances[way] = at_least_zero(half_square(t) - half_square(normal << 1));
  }
  exp_chances(chances, scales);
  PQACCEL_EACH_WAY(way) out.accepted[way] = passes(uniforms[way], chances[way]);
}

void bernoulli_trials(const layout::BernoulliTable& table, TrialWords words, Outcomes& out) {
  const U64 k = splat64(table.k);
  Ways x;
  base_samples(kBinaryBase, words, x);
  for (size_t way = 0; way < kWays; ++way) {
    const U64 word1 = words(1, way);
    const U64 kx = short_product(k, x[way]);
    const U64 spread = short_product(word1 >> 32, k);
    const U64 y = spread >> 32;
    const U64 j = short_product(y, y + 2 * kx);
    U64 accepted = ~((spread & 0xffffffff) - table.least_leftover);
    for (size_t row = 0; row < layout::kBernoulliRows; ++row) {
      accepted &= (words(2 + row, way) >> 1) - look_up(table.coins[row], j >> (4 * row));
    }
    out.value[way] = kx + y;
    out.accepted[way] = accepted;
    attach_sign(word1, out.value[way], out.accepted[way]);
  }
}

void ziggurat_trials(const layout::ZigguratTable& table, TrialWords words, const Targets& targets,
                     Outcomes& out) {
  Ways curve, heights;
  for (size_t way = 0; way < kWays; ++way) {
    const U64 word1 = words(1, way);
    U64 uniform;
    const U64 x = uniform_below(look_up(table.columns, word1), words(0, way), word1, uniform);
    heights[way] =
        look_up(table.floors, word1) + high_product(uniform, look_up(table.heights, word1) << 1);
    out.value[way] = x;
    const U64 shifted = x << (58 - exponent_of(targets.width[way]));
    curve[way] = half_square(high_product(shifted, targets.inverse[way]));
  }
  exp_chances(curve, nullptr);
  PQACCEL_EACH_WAY(way) {
    out.accepted[way] = passes(heights[way], curve[way]);
    attach_sign(words(1, way), out.value[way], out.accepted[way]);
  }
}

}  // namespace

void falcon_proposals(TrialWords words, const Targets& targets, Ways& values, Ways& chances) {
  Ways z0, t, base;
  base_samples(kFalconBase, words, z0);
  PQACCEL_EACH_WAY(way) {
    values[way] = select(positive_mask(words(1, way)), z0[way] + 1, -z0[way]);
    t[way] = absolute((values[way] << 56) - targets.center[way]) << 2;
  }
  PQACCEL_EACH_WAY(way) t[way] = high_product(t[way], targets.inverse[way]);
  PQACCEL_EACH_WAY(way) {
    const U64 square = short_product(z0[way], z0[way]) << 54;
    base[way] = high_product(square, splat64(constants::kFalconBaseExponent));
  }
  PQACCEL_EACH_WAY(way) chances[way] = at_least_zero(half_square(t[way]) - base[way]);
  exp_chances(chances, targets.scale);
}

void derive_targets(RejectionMethod method, uint64_t hiding, Targets& targets) {
  PQACCEL_EACH_WAY(way) targets.inverse[way] = inverse_mantissa(targets.width[way]);
  split_widths(targets);
  const U64 factor = splat64(hiding);
  for (size_t way = 0; way < kWays; ++way) {
    const U64 inverse = targets.inverse[way];
    if (method == RejectionMethod::kFalcon) {
      targets.scale[way] = high_product(factor, inverse) << 2;
    } else if (hiding == 0) {
      targets.scale[way] = U64{};
    } else {
      const U64 ceiling = targets.parts[way].ceiling << (61 - targets.parts[way].exponent);
      targets.scale[way] = high_product(high_product(ceiling, inverse) << 2, factor) << 2;
    }
  }
}

void aim_all(RejectionMethod method, uint64_t hiding, layout::Aim aim, Targets& targets) {
  PQACCEL_EACH_WAY(way) {
    targets.center[way] = splat64(aim.center);
    targets.width[way] = splat64(aim.width);
  }
  derive_targets(method, hiding, targets);
}

uint32_t run_trials(const RejectionPlan& plan, TrialWords words, const Targets& targets,
                    Outcomes& outcomes) {
  const bool hides_width = plan.aimed.hiding != 0;
  switch (plan.method) {
    case RejectionMethod::kGeneric:
      generic_trials<false>(words, targets, hides_width, outcomes);
      break;
    case RejectionMethod::kGenericBinary:
      generic_trials<true>(words, targets, hides_width, outcomes);
      break;
    case RejectionMethod::kFalcon:
      falcon_trials(words, targets, outcomes);
      break;
    case RejectionMethod::kCosac:
      cosac_trials(words, targets, outcomes);
      break;
    case RejectionMethod::kBernoulli:
      bernoulli_trials(plan.bernoulli, words, outcomes);
      break;
    case RejectionMethod::kZiggurat:
      ziggurat_trials(plan.ziggurat, words, targets, outcomes);
      break;
  }
  uint32_t accepted = 0;
  PQACCEL_EACH_WAY(way) accepted |= top_bits(outcomes.accepted[way]) << way * kLanes64;
  declassify(&accepted, sizeof accepted);
  return accepted;
}

}  // namespace pqaccel::model::PQACCEL_UNIT
