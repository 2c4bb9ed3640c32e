// The classic Knuth-Yao walk, followed by a shuffle of each block. NOT constant-time: the shuffle
// hides which draws were slow, but not how many, and slow draws are larger.
#pragma once

#include "kernels/sampler/table.hpp"

namespace pqaccel {
namespace kernel {

// One step takes a draw's first byte, and each later step one bit (layout::WalkTable).
class KnuthYaoWalk {
 public:
  static constexpr unsigned kWords = 2;
  // A RAM's word, and a comparison with it, decide whether the next step reads a row.
  static constexpr unsigned kInterval = 4, kDepth = 6;

  PQ_INLINE void load(const TableShape& /*shape*/, Stream<Beat>& data) {
    PQ_LOOP(load_walk_table)
    for (unsigned i = 0; i < beats_of<layout::WalkTable>(); ++i) {
      PQ_PIPELINE;
      const Beat beat = data.read();
      if (i < kFirstBeats) {
        first_byte_.store(i, beat);
      } else if (i < kFirstBeats + kCountBeats) {
        leaves_.store(i - kFirstBeats, beat);
      } else {
        rows_.store(i - kFirstBeats - kCountBeats, beat);
      }
    }
  }

  template <typename Rows>
  PQ_INLINE bool step(Rows& rows, unsigned& magnitude) {
    if (!walking_) {
      uniform_ = rows.read();
      const unsigned entry = field<16>(first_byte_, uniform_[0] >> 56);
      walking_ = (entry & layout::kWalkGoesOn) != 0;
      magnitude = node_ = entry % layout::kMaxTableRows;
      column_ = 8;
    } else {
      const Beat word = column_ < 64 ? uniform_[0] : uniform_[1];
      const unsigned child = 2 * node_ + (word >> (63 - column_ % 64) & 1);
      const unsigned leaves = field<16>(leaves_, column_);
      magnitude = field<8>(rows_, column_ * layout::kMaxTableRows + child % layout::kMaxTableRows);
      walking_ = child >= leaves && column_ + 1 < layout::kWalkColumns;
      node_ = child - leaves;
      ++column_;
    }
    return !walking_;
  }

 private:
  static constexpr unsigned kFirstBeats = 256 / 4;
  static constexpr unsigned kCountBeats = layout::kWalkColumns / 4;

  template <unsigned Bits, typename Memory>
  static PQ_INLINE unsigned field(const Memory& memory, unsigned index) {
    return memory[index / (64 / Bits)] >> Bits * (index % (64 / Bits)) & low_mask(Bits);
  }

  Ram<Beat, kFirstBeats, KnuthYaoWalk, 0> first_byte_;
  Ram<Beat, kCountBeats, KnuthYaoWalk, 1> leaves_;
  Ram<Beat, layout::kWalkColumns * layout::kMaxTableRows / 8, KnuthYaoWalk, 2> rows_;
  Words<2> uniform_{};
  bool walking_ = false;
  unsigned node_ = 0;
  unsigned column_ = 0;
};

// After a block's draws come its swaps: step t of Fisher-Yates picks one of places t and up.
inline void walk_tree(Stream<Beat>& data, Stream<Words<2>>& rows, Stream<Beat>& draws,
                      Stream<Beat>& swaps, uint32_t count) {
  const TableShape shape(data);
  shape.send(draws);
  KnuthYaoWalk walk;
  walk.load(shape, data);
  PQ_LOOP(walk_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    draw_rounds(walk, shape.draws(), rows, draws);
    PQ_LOOP(pick_swaps)
    for (unsigned t = 0; t < layout::kBlockTrials; ++t) {
      PQ_PIPELINE_OF(1, 7);
      swaps.write(t + high_half(Beat{high_half(rows.read()[0])} * (layout::kBlockTrials - t)));
    }
    PQ_LOOP(skip_spare_rows)
    for (unsigned i = 0; i < layout::kSignWords; ++i) {
      PQ_PIPELINE;
      rows.read();
    }
  }
}

inline void shuffle_blocks(Stream<Beat>& ordered, Stream<Beat>& swaps, Stream<Beat>& shuffled,
                           uint32_t count) {
  Ram<uint32_t, layout::kBlockTrials, KnuthYaoWalk> block;
  PQ_LOOP(shuffle_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(load_block)
    for (unsigned t = 0; t < layout::kBlockTrials; ++t) {
      PQ_PIPELINE;
      block.store(t, low_half(ordered.read()));
    }
    PQ_LOOP(swap_samples)
    for (unsigned t = 0; t < layout::kBlockTrials; ++t) {
      PQ_PIPELINE_OF(2, 2);
      const unsigned picked = swaps.read() % layout::kBlockTrials;
      shuffled.write(outcome(static_cast<int32_t>(block[picked]), true));
      block.store(picked, block[t]);
    }
  }
}

struct ShuffledSampler {
  static constexpr unsigned kWords = 2;

  static void run(Stream<Beat>& data, Stream<Words<kWords>>& rows, Stream<Beat>& out,
                  uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> draws("draws");
    Stream<Beat, layout::kBlockTrials> swaps("swaps");
    Stream<Beat, 32> ordered("ordered");
    Stream<Beat, 32> shuffled("shuffled");
    PQ_STAGE(walk_tree(data, rows, draws, swaps, count));
    PQ_STAGE(convolve_draws(draws, ordered, count));
    PQ_STAGE(shuffle_blocks(ordered, swaps, shuffled, count));
    PQ_STAGE(pack_outcomes(shuffled, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
