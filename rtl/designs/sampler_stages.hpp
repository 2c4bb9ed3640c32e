// The table samplers' stages on plain streams, with one word to a row. An item is a sample, and
// `count` is a whole number of blocks.
#pragma once

#include "kernels/prng/keystreams.hpp"
#include "kernels/sampler/binomial.hpp"
#include "kernels/sampler/cdt_table.hpp"
#include "kernels/sampler/knuth_yao.hpp"
#include "kernels/sampler/knuth_yao_shuffle.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Width = 1>
struct PlainRows {
  Stream<Beat>& beats;

  PQ_INLINE Words<Width> read() { return {{beats.read()}}; }
  PQ_INLINE void write(Words<Width> row) { beats.write(row[0]); }
};

// `requests` has the key, the planes in a block and their length, and then each block's number.
template <layout::Generator Generator>
void make_planes(Stream<Beat>& requests, Stream<Beat>& planes, uint32_t count) {
  GeneratorKey key;
  read_beats(requests, key);
  const Beat shape = requests.read();
  PlainRows<> rows{planes};
  for (uint32_t item = 0; item < count / layout::kBlockTrials; ++item) {
    const Beat block = requests.read();
    for (uint32_t plane = 0; plane < low_half(shape); ++plane) {
      keystreams<1>(Generator, key, block, plane, high_half(shape), rows);
    }
  }
}

template <typename Table>
void draw_plainly(Stream<Beat>& data, Stream<Beat>& planes, Stream<Beat>& draws, uint32_t count) {
  PlainRows<> rows{planes};
  draw_from_table<Table>(data, rows, draws, count / layout::kBlockTrials);
}

inline void convolve_plainly(Stream<Beat>& draws, Stream<Beat>& outcomes, uint32_t count) {
  convolve_draws(draws, outcomes, count / layout::kBlockTrials);
}

inline void walk_plainly(Stream<Beat>& data, Stream<Beat>& planes, Stream<Beat>& draws,
                         Stream<Beat>& swaps, uint32_t count) {
  PlainRows<2> rows{planes};
  walk_tree(data, rows, draws, swaps, count / layout::kBlockTrials);
}

inline void shuffle_plainly(Stream<Beat>& ordered, Stream<Beat>& swaps, Stream<Beat>& outcomes,
                            uint32_t count) {
  shuffle_blocks(ordered, swaps, outcomes, count / layout::kBlockTrials);
}

inline void draw_binomials_plainly(Stream<Beat>& data, Stream<Beat>& planes, Stream<Beat>& outcomes,
                                   uint32_t count) {
  PlainRows<> rows{planes};
  draw_binomials(data, rows, outcomes, count / layout::kBlockTrials);
}

}  // namespace kernel
}  // namespace pqaccel
