// The tables of the `cdt` sampler (kernels/sampler/table.hpp). `Width` is the most words of
// precision, and 2^Levels the most rows.
#pragma once

#include "kernels/sampler/cdt.hpp"
#include "kernels/sampler/table.hpp"

namespace pqaccel {
namespace kernel {

// One integer, so that a RAM gives it in one read, compared by halves, which every compiler can do.
struct LongUniform {
  Uint<128> bits;

  PQ_INLINE Beat high() const { return Uint<64>(bits >> 64); }
  PQ_INLINE Beat low() const { return Uint<64>(bits); }
  PQ_INLINE bool operator>(LongUniform other) const {
    return high() == other.high() ? low() > other.low() : high() > other.high();
  }
};

PQ_INLINE Beat as_number(Words<1> words) { return words[0]; }
PQ_INLINE LongUniform as_number(Words<2> words) {
  return {Uint<128>(Uint<128>(Uint<64>(words[0])) << 64 | Uint<128>(Uint<64>(words[1])))};
}

// Reads the whole table, and stores each row that fits in `entries`.
template <unsigned Width, unsigned Levels, typename Store>
PQ_INLINE void read_cdt_entries(Stream<Beat>& data, Store& entries) {
  Words<Width> entry{};
  PQ_LOOP(read_cdt_entries)
  for (unsigned i = 0; i < 2 * layout::kMaxTableRows; ++i) {
    PQ_PIPELINE;
    const Beat beat = data.read();
    PQ_UNROLLED for (unsigned k = 0; k < Width; ++k) entry[k] = k == i % 2 ? beat : entry[k];
    entries.store_if(all_of(i % 2 == 1, i / 2 < 1U << Levels), i / 2, as_number(entry));
  }
}

// A comparator and a RAM for each level of the search: a draw a cycle.
template <unsigned Width = 2, unsigned Levels = 8>
class PipelinedCdt {
 public:
  static constexpr unsigned kWords = Width;
  static constexpr unsigned kInterval = 1, kDepth = 3 + (2 + Width) * Levels;

  PQ_INLINE void load(const TableShape& /*shape*/, Stream<Beat>& data) {
    read_cdt_entries<Width, Levels>(data, cdt_);
  }

  template <typename Rows>
  PQ_INLINE bool step(Rows& rows, unsigned& magnitude) const {
    magnitude = cdt_.magnitude(as_number(rows.read()));
    return true;
  }

 private:
  Cdt<Levels, decltype(as_number(Words<Width>{}))> cdt_;
};

// Howe's small form: one comparator and one RAM, so a draw takes `Levels` steps, whatever its
// value.
template <unsigned Width = 1, unsigned Levels = 5>
class SerialCdt {
  using Entry = decltype(as_number(Words<Width>{}));

 public:
  static constexpr unsigned kWords = Width;
  static constexpr unsigned kInterval = 1, kDepth = 4;

  PQ_INLINE void load(const TableShape& /*shape*/, Stream<Beat>& data) {
    read_cdt_entries<Width, Levels>(data, entries_);
  }

  template <typename Rows>
  PQ_INLINE bool step(Rows& rows, unsigned& magnitude) {
    const bool starts = stride_ == 0;
    uniform_ = starts ? as_number(rows.read()) : uniform_;
    stride_ = starts ? 1U << (Levels - 1) : stride_;
    below_ = starts ? 0 : below_;
    below_ |= uniform_ > entries_[below_ | (stride_ - 1)] ? stride_ : 0;
    stride_ /= 2;
    magnitude = below_;
    return stride_ == 0;
  }

 private:
  TwoPortRam<Entry, 1U << Levels, SerialCdt> entries_;
  Entry uniform_{};
  unsigned stride_ = 0;
  unsigned below_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
