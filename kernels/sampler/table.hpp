// What the table samplers share: signs, and the convolution of several draws into one sample.
#pragma once

#include "kernels/hls/uint.hpp"
#include "kernels/sampler/trials.hpp"

namespace pqaccel {
namespace kernel {

// A layout::TableParameters, with each size forced into range.
class TableShape {
 public:
  PQ_INLINE explicit TableShape(Stream<Beat>& in) { read_beats(in, beats_); }
  PQ_INLINE void send(Stream<Beat>& out) const { write_beats(out, beats_); }

  PQ_INLINE unsigned bits() const { return low_half(beats_[0]) == 2 ? 128 : 64; }
  PQ_INLINE unsigned draws() const {
    return larger(1, smaller(high_half(beats_[0]), layout::kMaxDraws));
  }
  PQ_INLINE uint32_t center() const { return low_half(beats_[1]); }
  PQ_INLINE unsigned suffix_bits() const {
    return larger(3, smaller(high_half(beats_[1]), layout::kMaxSuffixBits));
  }
  PQ_INLINE uint16_t weight(unsigned draw) const {
    return static_cast<uint16_t>(beats_.get(2 + draw / 2) >> 32 * (draw % 2));
  }

 private:
  Registers<Beat, beats_of<layout::TableParameters>()> beats_;
};

template <unsigned Width>
struct OneRow {
  Words<Width> row;

  PQ_INLINE Words<Width> read() const { return row; }
};

// A Table has kWords, load(shape, data), and step(rows, magnitude), which does a share of the
// current draw. A step reads a row if it starts a draw, and returns whether it ends one. Steps are
// kInterval cycles apart and kDepth long.
//
// A round's signs come first. They are drawn from too, in vain, so that one loop spans all rounds.
template <typename Table>
PQ_INLINE void draw_rounds(Table& table, uint32_t rounds, Stream<Words<Table::kWords>>& rows,
                           Stream<Beat>& draws) {
  constexpr unsigned kInterval = Table::kInterval;
  Registers<Beat, layout::kSignWords + 1> signs;  // the last is a spare
  signs.fill(0);
  bool starts = true;
  PQ_LOOP(draw_steps)
  for (uint32_t round = 0, t = 0; round != rounds;) {
    PQ_PIPELINE_OF(kInterval, Table::kDepth);
    OneRow<Table::kWords> fresh{read_if(starts, rows)};
    const bool is_sign = t < layout::kSignWords;
    const unsigned draw = (t - layout::kSignWords) % layout::kBlockTrials;
    signs.set(all_of(starts, is_sign) ? t : layout::kSignWords, fresh.row[0]);
    const bool negative = (signs.get(draw / 64) >> draw % 64 & 1) != 0;
    unsigned magnitude = 0;
    const bool ends = table.step(fresh, magnitude);
    write_if(all_of(ends, !is_sign), draws, negative ? 0 - magnitude : magnitude);
    const bool last = all_of(ends, t == layout::kMaxPlaneWords - 1);
    round += last ? 1 : 0;
    t = last ? 0 : t + (ends ? 1 : 0);
    starts = ends;
  }
}

// Passes the shape on, and then the signed draws.
template <typename Table>
void draw_from_table(Stream<Beat>& data, Stream<Words<Table::kWords>>& rows, Stream<Beat>& draws,
                     uint32_t count) {
  const TableShape shape(data);
  shape.send(draws);
  Table table;
  table.load(shape, data);
  draw_rounds(table, count * shape.draws(), rows, draws);
}

// Reads the shape, and then sums each block's rounds with their weights. The earlier rounds wait in
// RAM for the last.
inline void convolve_draws(Stream<Beat>& draws, Stream<Beat>& outcomes, uint32_t count) {
  constexpr unsigned kHeld = layout::kMaxDraws - 1;
  const TableShape shape(draws);
  const unsigned last = shape.draws() - 1;
  const int32_t last_weight = shape.weight(last);
  Banks<int16_t, kHeld, layout::kBlockTrials, TableShape> held;
  PQ_LOOP(convolve_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_UNROLLED for (unsigned round = 0; round < kHeld; ++round) {
      PQ_HLS(UNROLL);
      PQ_LOOP(hold_draws)
      for (unsigned t = 0; t != (round < last ? layout::kBlockTrials : 0); ++t) {
        PQ_PIPELINE;
        held.store(round, t, static_cast<int16_t>(draws.read()));
      }
    }
    PQ_LOOP(convolve_draws)
    for (unsigned t = 0; t != layout::kBlockTrials; ++t) {
      PQ_PIPELINE_OF(1, 8);
      uint32_t sum = shape.center() + last_weight * static_cast<int16_t>(draws.read());
      PQ_UNROLLED for (unsigned round = 0; round < kHeld; ++round) {
        const auto draw = static_cast<int16_t>(held.at(round, t) & (round < last ? -1 : 0));
        sum += shape.weight(round) * draw;
      }
      outcomes.write(outcome(static_cast<int32_t>(sum), true));
    }
  }
}

template <typename Table>
struct TableSampler {
  static constexpr unsigned kWords = Table::kWords;

  static void run(Stream<Beat>& data, Stream<Words<kWords>>& rows, Stream<Beat>& out,
                  uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> draws("draws");
    Stream<Beat, 32> outcomes("outcomes");
    PQ_STAGE(draw_from_table<Table>(data, rows, draws, count));
    PQ_STAGE(convolve_draws(draws, outcomes, count));
    PQ_STAGE(pack_outcomes(outcomes, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
