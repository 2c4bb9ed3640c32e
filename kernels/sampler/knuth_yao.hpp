// Knuth-Yao in constant time (kernels/sampler/table.hpp). Every path through the tree is some ones,
// a zero and a few more bits, as Karmakar et al. observe, so one look-up replaces the walk.
#pragma once

#include "kernels/sampler/table.hpp"

namespace pqaccel {
namespace kernel {

// `Width` is the most words of precision, and `SuffixBits` the most bits after the zero.
template <unsigned Width = 2, unsigned SuffixBits = layout::kMaxSuffixBits>
class KnuthYao {
 public:
  static constexpr unsigned kWords = Width;
  static constexpr unsigned kInterval = 1, kDepth = 12;

  PQ_INLINE void load(const TableShape& shape, Stream<Beat>& data) {
    two_words_ = Width == 2 && shape.bits() == 128;
    suffix_bits_ = smaller(shape.suffix_bits(), SuffixBits);
    const unsigned beats = (shape.bits() + 1) << (shape.suffix_bits() - 3);
    PQ_LOOP(load_leaves)
    for (unsigned i = 0; i < divide_up(beats, 8) * 8; ++i) {
      PQ_PIPELINE;
      leaves_.store(smaller(i, kBeats), data.read());
    }
  }

  // For one fixed sigma: kLeaves from pqaccel_sampler_tables(), with SuffixBits its kSuffixBits.
  template <unsigned Count>
  PQ_INLINE void load(const uint8_t (&leaves)[Count]) {
    static_assert(Count == 8 * kBeats, "the table is for another precision or suffix");
    two_words_ = Width == 2;
    suffix_bits_ = SuffixBits;
    PQ_LOOP(load_fixed_leaves)
    for (unsigned i = 0; i < kBeats; ++i) {
      PQ_PIPELINE;
      Beat eight = 0;
      PQ_UNROLLED for (unsigned k = 0; k < 8; ++k) eight |= Beat{leaves[8 * i + k]} << 8 * k;
      leaves_.store(i, eight);
    }
  }

  template <typename Rows>
  PQ_INLINE bool step(Rows& rows, unsigned& magnitude) const {
    const Words<Width> row = rows.read();
    const bool skips_word = all_of(two_words_, ~row[0] == 0);
    Beat high = skips_word ? row[Width - 1] : row[0];
    Beat low = all_of(two_words_, !skips_word) ? row[Width - 1] : 0;
    unsigned ones = skips_word ? 64 : 0;
    PQ_UNROLLED for (unsigned level = 0; level < 6; ++level) {
      const unsigned run = 32 >> level;
      const bool all_ones = ~high >> (64 - run) == 0;
      high = all_ones ? high << run | low >> (64 - run) : high;
      low = all_ones ? low << run : low;
      ones |= all_ones ? run : 0;
    }
    ones += high >> 63;
    const auto suffix = static_cast<unsigned>(high << 1 >> (64 - SuffixBits));
    const unsigned address = (ones << SuffixBits | suffix) >> (SuffixBits - suffix_bits_);
    magnitude = leaves_[address / 8] >> 8 * (address % 8) & 0xff;
    return true;
  }

 private:
  static constexpr unsigned kBeats = (64 * Width + 1) << (SuffixBits - 3);

  Ram<Beat, kBeats + 1, KnuthYao> leaves_;  // the last takes the padding
  bool two_words_ = false;
  unsigned suffix_bits_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
