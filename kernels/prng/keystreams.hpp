// `Count` generators in step, of a kind chosen at run time, each giving 64 bits a cycle. Generator
// i adds i to the IV's high half. Each row of words goes to write_row(row, out...), so `out` is
// whatever an overload of that takes.
#pragma once

#include "kernels/interface/sampler_layout.hpp"
#include "kernels/prng/aes.hpp"
#include "kernels/prng/shake_generator.hpp"
#include "kernels/prng/trivium.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Count, typename Sink>
PQ_INLINE void write_row(Words<Count> row, Sink& out) {
  out.write(row);
}

PQ_INLINE void write_row(Words<1> row, Stream<Beat>& out) { out.write(row[0]); }

// The open flow overloads this with write_if.
template <typename Row, typename... Sinks>
PQ_INLINE void write_row_if(bool enabled, Row row, Sinks&... out) {
  if (enabled) write_row(row, out...);
}

template <typename Generator, unsigned Count, typename... Sinks>
PQ_INLINE void stepped_keystreams(const GeneratorKey& key, Beat iv_low, Beat iv_high,
                                  uint32_t length, Sinks&... out) {
  Registers<Generator, Count> generators;
  PQ_UNROLLED for (unsigned i = 0; i < Count; ++i) {
    PQ_HLS(UNROLL);
    generators[i].start(key, iv_low, iv_high + i);
  }
  PQ_LOOP(generator_steps)
  for (uint32_t step = 0; step < Generator::kWarmUpSteps + length; ++step) {
    PQ_PIPELINE;
    Words<Count> row;
    PQ_UNROLLED for (unsigned i = 0; i < Count; ++i) row[i] = generators[i].step();
    write_row_if(step >= Generator::kWarmUpSteps, row, out...);
  }
}

// A block every second cycle, so that each S-box can serve two rounds.
template <unsigned Count, typename... Sinks>
PQ_INLINE void aes_keystreams(const GeneratorKey& key, Beat iv_low, Beat iv_high, uint32_t length,
                              Sinks&... out) {
  Aes256 aes;
  aes.expand(key);
  PQ_LOOP(aes_blocks)
  for (uint32_t index = 0; index < length / 2; ++index) {
    PQ_PIPELINE_OF(2, 16);
    Words<Count> first;
    Words<Count> second;
    PQ_UNROLLED for (unsigned i = 0; i < Count; ++i) {
      const Words<2> block = aes_ctr_block(aes, iv_low, iv_high + i, index);
      first[i] = block[0];
      second[i] = block[1];
    }
    write_row(first, out...);
    write_row(second, out...);
  }
}

// `length` is even.
template <unsigned Count, typename... Sinks>
PQ_INLINE void keystreams(uint32_t generator, const GeneratorKey& key, Beat iv_low, Beat iv_high,
                          uint32_t length, Sinks&... out) {
  if (generator == layout::kTriviumPrng) {
    stepped_keystreams<Trivium, Count>(key, iv_low, iv_high, length, out...);
  } else if (generator == layout::kAesPrng) {
    aes_keystreams<Count>(key, iv_low, iv_high, length, out...);
  } else {
    stepped_keystreams<ShakeGenerator, Count>(key, iv_low, iv_high, length, out...);
  }
}

}  // namespace kernel
}  // namespace pqaccel
