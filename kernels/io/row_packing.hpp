// Rows of up to 128 bits, lowest first, to and from beats. The width is chosen at run time, and may
// change wherever the rows so far fill whole beats. Each step moves a beat, a row, or both.
#pragma once

#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

using RowBits = Uint<128>;

// The steps that `rows` rows of `bits` bits take, in either direction. They must fill whole beats.
constexpr unsigned packing_steps(unsigned rows, unsigned bits) {
  return bits > 64 ? rows * bits / 64 : rows;
}

// Bits `offset` to `offset` + 63 of the two beats. offset < 64.
PQ_INLINE Beat beat_across(Beat low, Beat high, unsigned offset) {
  return low >> offset | high << 1 << (63 - offset);
}

class RowUnpacker {
 public:
  PQ_INLINE RowUnpacker() { recent_.fill(0); }

  // Whether the next step takes its beat.
  PQ_INLINE bool wants_beat(unsigned bits) const { return held_ < bits; }

  // Returns whether `row` now holds the next row. Its bits from `bits` up are undefined.
  PQ_INLINE bool step(Beat beat, unsigned bits, RowBits& row) {
    recent_.set((position_ + held_) / 64 % 4, beat);
    held_ += wants_beat(bits) ? 64 : 0;
    const unsigned first = position_ / 64, offset = position_ % 64;
    const Beat middle = recent_.get((first + 1) % 4);
    const Beat low = beat_across(recent_.get(first % 4), middle, offset);
    const Beat high = beat_across(middle, recent_.get((first + 2) % 4), offset);
    row = RowBits(RowBits(high) << 64 | RowBits(low));
    const bool whole = held_ >= bits;
    held_ -= whole ? bits : 0;
    position_ = (position_ + (whole ? bits : 0)) % 256;
    return whole;
  }

  PQ_INLINE bool step(Stream<Beat>& in, unsigned bits, RowBits& row) {
    return step(read_if(wants_beat(bits), in), bits, row);
  }

 private:
  Registers<Beat, 4> recent_;
  unsigned position_ = 0;  // of the next row in `recent_`
  unsigned held_ = 0;
};

class RowPacker {
 public:
  PQ_INLINE RowPacker() { waiting_.fill(0); }

  // Whether the next step takes its row.
  PQ_INLINE bool wants_row() const { return held_ < 64; }

  // Returns whether `beat` now holds the next beat. The row must be below 2^bits.
  PQ_INLINE bool step(RowBits row, unsigned bits, Beat& beat) {
    const Beat taken = -Beat{wants_row()};
    const Beat low = Beat(Uint<64>(row)) & taken, high = Beat(Uint<64>(row >> 64)) & taken;
    const unsigned offset = held_ % 64;
    beat = waiting_[0] | low << offset;
    const Beat second = waiting_[1] | high << offset | low >> 1 >> (63 - offset);
    const Beat third = high >> 1 >> (63 - offset);
    held_ += wants_row() ? bits : 0;
    const bool whole = held_ >= 64;
    waiting_[0] = whole ? second : beat;
    waiting_[1] = third;
    held_ -= whole ? 64 : 0;
    return whole;
  }

 private:
  Registers<Beat, 2> waiting_;
  unsigned held_ = 0;
};

}  // namespace kernel
}  // namespace pqaccel
