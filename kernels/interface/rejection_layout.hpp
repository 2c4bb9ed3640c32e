// Parameters and records of the rejection samplers (docs/samplers.md). Qn is a number
// with n fraction bits. A width is the bits of an IEEE double from 1 to 2^20, and its inverse is
// 1 / mantissa in Q63, rounded down.
#pragma once

#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel {
namespace layout {

// bernoulli. Coin [row][digit] is 2^(-digit * 16^row / k^2) in Q63.
constexpr unsigned kBernoulliRows = 6;
constexpr unsigned kBernoulliWords = 2 + kBernoulliRows;
constexpr unsigned kMaxBernoulliK = 993;  // 17 k^2 < 16^rows

struct BernoulliTable {
  uint32_t k;
  uint32_t least_leftover;  // 2^32 mod k
  int32_t center;
  uint8_t padding[52];
  uint64_t coins[kBernoulliRows][16];
};

// ziggurat. The rectangles go from the bottom up; floors and heights are in Q63.
constexpr unsigned kZigguratWords = 2;
constexpr unsigned kZigguratRectangles = 16;

struct ZigguratTable {
  uint64_t width;
  uint64_t inverse;
  int32_t center;
  uint8_t padding[44];
  uint64_t columns[kZigguratRectangles];  // below 2^24
  uint64_t floors[kZigguratRectangles];
  uint64_t heights[kZigguratRectangles];
};

// generic, cosac and falcon. Without a payload, a block is one round of trials at the parameters'
// aim. With a payload, which is kBlockTrials Aims, trial t of each round goes to the t-th aim that
// has no sample yet, and the output has a sample for each. So none depends on a later aim.
constexpr unsigned kAimedWords = 3;

// Even at the lowest acceptance, an aim outlasts this many rounds with a chance below 2^-101. The
// block's count is then short.
constexpr unsigned kMaxRounds = 160;

struct Aim {
  uint64_t center;  // its fraction, Q56
  uint64_t width;
};

struct AimedParameters {
  // Makes acceptance the same at every width. For generic, t / (t + 1) in Q63, where t is an
  // integer that no width is below, or 0 for a public width. For falcon, the least width in Q62.
  uint64_t hiding;
  int32_t center;  // added to every sample
  uint8_t padding[36];
  Aim aim;
};

// g_lattice. The payload is kLatticeRows syndromes of 8 bytes. The output is digit 0 of every row,
// then digit 1 and so on, as int32_t, and last a StatusWord. Step s draws one integer for each row,
// as above, in rounds numbered from s * kMaxRounds.
constexpr unsigned kLatticeRows = 256;
constexpr unsigned kMaxLatticeDigits = 62;
constexpr unsigned kLatticeFactorBits = 51;

// With k digits, steps 0 to k - 1 draw the perturbation w, step k the multiple m of the modulus,
// and step k + 1 + i draws z_i. The last of those is zero, and has only a modulus digit.
struct LatticeStep {
  uint64_t width;
  uint64_t inverse;
  uint64_t factor;         // h_(i-1) / l_i, then 1 / d_(k-1), then d_i
  uint64_t modulus_digit;  // q_i; the last may equal the base
};

struct LatticeParameters {
  uint32_t digits;
  uint32_t base;            // below 2^13
  uint32_t point;           // the fraction bits of the centres: at most 56
  uint32_t quotient_shift;  // n / base is n * quotient_factor >> (63 + quotient_shift)
  uint64_t quotient_factor;
  uint64_t inverse_base;  // a factor
  uint8_t padding[32];
  LatticeStep steps[2 * kMaxLatticeDigits + 2];
};

// sampler_z: Falcon's SamplerZ on given octets. Its shared block is one word, which it ignores.
constexpr unsigned kMaxSamplerZOctets = 992;

struct SamplerZInput {
  Aim aim;
  uint64_t least_width;  // Q62
  uint64_t length;
  uint8_t octets[kMaxSamplerZOctets];
};

struct SamplerZOutput {
  uint32_t status;  // kOk, or kGaveUp if the octets ran out; the rest is then zero
  int32_t z;        // counted from the centre's floor
  uint32_t used;
  uint8_t padding[52];
};

}  // namespace layout
}  // namespace pqaccel
