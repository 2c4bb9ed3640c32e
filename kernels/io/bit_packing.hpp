// Fields of `Bits` bits, lowest first, to and from beats, at one field a cycle.
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Bits>
class BitUnpacker {
  static_assert(Bits >= 1 && Bits < 64, "a field is narrower than a beat");

 public:
  // The next field of a stream, which is read only when the bits in hand are too few.
  PQ_INLINE uint64_t read(Stream<Beat>& in) { return next(read_if(held() < Bits, in)); }

  // The next field of anything indexed by beat, from its beat `first` on.
  template <typename Beats>
  PQ_INLINE uint64_t read(const Beats& beats, unsigned first) {
    return next(beats[first + (position_ + Bits - 1) / 64]);
  }

 private:
  PQ_INLINE unsigned held() const { return -position_ % 64; }

  // `beat` holds the field's last bit, or is ignored.
  PQ_INLINE uint64_t next(Beat beat) {
    const unsigned offset = position_ % 64;
    const Beat early = (offset == 0 ? beat : last_) >> offset;
    const uint64_t field = (early | beat << held()) & low_mask(Bits);
    last_ = held() < Bits ? beat : last_;
    position_ += Bits;
    return field;
  }

  Beat last_ = 0;
  unsigned position_ = 0;
};

// The fields must add up to whole beats, and each must be below 2^Bits.
template <unsigned Bits>
class BitPacker {
  static_assert(Bits >= 1 && Bits < 64, "a field is narrower than a beat");

 public:
  PQ_INLINE void write(Stream<Beat>& out, uint64_t field) {
    const bool fills = position_ % 64 + Bits >= 64;
    write_if(fills, out, next(field));
  }

  // Into anything indexed by beat, from its beat `first` on.
  template <typename Beats>
  PQ_INLINE void write(Beats& beats, unsigned first, uint64_t field) {
    const unsigned index = first + position_ / 64;
    beats.store(index, next(field));
  }

 private:
  // Returns the beat in which the field starts, as far as it is known.
  PQ_INLINE Beat next(uint64_t field) {
    const unsigned offset = position_ % 64;
    const Beat beat = partial_ | field << offset;
    partial_ = offset + Bits >= 64 ? field >> 1 >> (63 - offset) : beat;
    position_ += Bits;
    return beat;
  }

  Beat partial_ = 0;
  unsigned position_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
