// The cumulative distribution table sampler, as a binary search with one RAM per level: a sample
// a cycle, whatever its value.
#pragma once

#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

// Holds 2^Levels - 1 rising entries. Pad a shorter table with the greatest Entry.
template <unsigned Levels, typename Entry = uint64_t>
class Cdt {
 public:
  static constexpr unsigned kEntries = (1U << Levels) - 1;

  // The last level of the search holds the even entries; the odd ones form a table half as long.
  PQ_INLINE void store_if(bool enabled, unsigned index, Entry entry) {
    even_.store_if(all_of(enabled, index % 2 == 0), index / 2, entry);
    odd_.store_if(all_of(enabled, index % 2 != 0), index / 2, entry);
  }

  // Reads 2^Levels entries, the last of which is padding.
  PQ_INLINE void load(Stream<Entry>& table) {
    PQ_LOOP(load_cdt)
    for (unsigned i = 0; i <= kEntries; ++i) {
      PQ_PIPELINE;
      store_if(true, i, table.read());
    }
  }

  // The number of entries that `uniform` exceeds.
  PQ_INLINE unsigned magnitude(Entry uniform) const {
    const unsigned odd_below = odd_.magnitude(uniform);
    return 2 * odd_below + (uniform > even_[odd_below] ? 1 : 0);
  }

 private:
  Cdt<Levels - 1, Entry> odd_;
  TwoPortRam<Entry, (1U << Levels) / 2, Cdt> even_;
};

template <typename Entry>
class Cdt<0, Entry> {
 public:
  PQ_INLINE void store_if(bool /*enabled*/, unsigned /*index*/, Entry /*entry*/) {}
  PQ_INLINE unsigned magnitude(Entry /*uniform*/) const { return 0; }
};

}  // namespace kernel
}  // namespace pqaccel
