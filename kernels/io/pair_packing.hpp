// Two fields a cycle, to and from a RAM of beats, where a field has one of two widths, chosen at
// run time. A pair has one field in each half of a beat.
#pragma once

#include "kernels/io/bit_packing.hpp"

namespace pqaccel {
namespace kernel {

// Stands for the RAM before a packer of each width, so that the two share one port.
struct BeatLatch {
  Beat beat;

  PQ_INLINE void store(unsigned /*index*/, Beat value) { beat = value; }
  PQ_INLINE Beat operator[](unsigned /*index*/) const { return beat; }
};

template <unsigned Narrow, unsigned Wide = Narrow>
class PairUnpacker {
 public:
  PQ_INLINE explicit PairUnpacker(unsigned bits = Wide) : bits_(bits) {}

  // The next pair of anything indexed by beat, from its beat `first` on.
  template <typename Beats>
  PQ_INLINE Beat read(const Beats& beats, unsigned first) {
    end_ += 2 * bits_;
    const BeatLatch latch{beats[first + (end_ - 1) / 64]};
    const Beat narrow = split<Narrow>(narrow_.read(latch, 0));
    const Beat wide = split<Wide>(wide_.read(latch, 0));
    return bits_ == Wide ? wide : narrow;
  }

 private:
  template <unsigned Bits>
  static PQ_INLINE Beat split(uint64_t fields) {
    return join_halves(fields & low_mask(Bits), fields >> Bits);
  }

  unsigned bits_;  // Narrow or Wide
  unsigned end_ = 0;
  BitUnpacker<2 * Narrow> narrow_;
  BitUnpacker<2 * Wide> wide_;
};

template <unsigned Narrow, unsigned Wide = Narrow>
class PairPacker {
 public:
  PQ_INLINE explicit PairPacker(unsigned bits = Wide) : bits_(bits) {}

  // Each field is cut to the width.
  template <typename Beats>
  PQ_INLINE void write(Beats& beats, unsigned first, Beat pair) {
    BeatLatch narrow{0};
    BeatLatch wide{0};
    narrow_.write(narrow, 0, joined<Narrow>(pair));
    wide_.write(wide, 0, joined<Wide>(pair));
    beats.store(first + start_ / 64, bits_ == Wide ? wide.beat : narrow.beat);
    start_ += 2 * bits_;
  }

 private:
  template <unsigned Bits>
  static PQ_INLINE uint64_t joined(Beat pair) {
    return (pair & low_mask(Bits)) | (pair >> 32 & low_mask(Bits)) << Bits;
  }

  unsigned bits_;  // Narrow or Wide
  unsigned start_ = 0;
  BitPacker<2 * Narrow> narrow_;
  BitPacker<2 * Wide> wide_;
};

}  // namespace kernel
}  // namespace pqaccel
