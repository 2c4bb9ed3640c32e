// A signature's list of hints, to and from a map that has a bit for each coefficient.
#pragma once

#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// HintBitUnpack (algorithm 21).
class HintDecoder {
 public:
  // Reads a list. False for any encoding but the one that signing gives.
  PQ_INLINE bool read(const Set& set, Stream<Beat>& in) {
    load_range(in, list_, 0, set.hint_list);
    PQ_LOOP(clear_hints)
    for (unsigned i = 0; i < kLargest.hint_map; ++i) {
      PQ_PIPELINE;
      map_.store(i, 0);
    }
    bool canonical = true;
    unsigned at = 0;
    PQ_LOOP(hint_rows)
    for (unsigned row = 0; row < set.k; ++row) {
      const unsigned end = byte_at(list_, set.omega + row);
      canonical = all_of(canonical, end >= at, end <= set.omega);
      PQ_LOOP(mark_hints)
      for (unsigned least = 0; at < smaller(end, set.omega); ++at) {
        PQ_SERIAL(3);
        const unsigned index = byte_at(list_, at);
        canonical = all_of(canonical, index >= least);
        least = index + 1;
        const unsigned word = (row * kN + index) / 64;
        map_.store(word, map_[word] | Beat{1} << index % 64);
      }
    }
    unsigned padding = 0;
    PQ_LOOP(check_padding)
    for (; at < set.omega; ++at) {
      PQ_PIPELINE;
      padding |= byte_at(list_, at);
    }
    return all_of(canonical, padding == 0);
  }

  // The two hints of a pair, the first in bit 0.
  PQ_INLINE unsigned of_pair(unsigned index) const {
    return map_[index / 32] >> 2 * (index % 32) & 3;
  }

 private:
  Ram<Beat, kLargest.hint_list, HintDecoder, 0> list_;
  Ram<Beat, kLargest.hint_map, HintDecoder, 1> map_;
};

// HintBitPack (algorithm 20), in a time that does not depend on the hints.
class HintEncoder {
 public:
  // Reads a map, and tells whether the list has room for its hints.
  PQ_INLINE bool read(const Set& set, Stream<Beat>& in) {
    load_range(in, map_, 0, set.hint_map);
    weight_ = 0;
    PQ_LOOP(list_hints)
    for (unsigned i = 0; i < set.k * kN; ++i) {
      PQ_PIPELINE;
      indices_.store(smaller(weight_, kMaxOmega), i % kN);
      weight_ += map_[i / 64] >> i % 64 & 1;
      ends_.store(i / kN, weight_);
    }
    return weight_ <= set.omega;
  }

  // Zero past the list's end.
  PQ_INLINE unsigned byte(const Set& set, unsigned at) const {
    const unsigned row = at - set.omega;
    const unsigned index = indices_[smaller(at, kMaxOmega)];
    const unsigned end = ends_[row % kLargest.k];
    return (index & -unsigned{at < smaller(weight_, set.omega)}) | (end & -unsigned{row < set.k});
  }

 private:
  Ram<Beat, kLargest.hint_map, HintEncoder, 0> map_;
  Ram<uint8_t, kMaxOmega + 1, HintEncoder, 1> indices_;
  Ram<uint8_t, kLargest.k, HintEncoder, 2> ends_;
  unsigned weight_ = 0;
};

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
