// Seeded batches for the sampler kernels.
#pragma once

#include "host/model/samplers/keystream.hpp"
#include "host/model/samplers/table_samplers.hpp"
#include "host/model/testing/batches.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::bench {

// Every generator. The last item's counter carries through all 128 bits.
inline Batch keystream_batch(uint32_t bytes, uint32_t count) {
  Random random(count);
  const layout::KeystreamShared shared{bytes, {}};
  Batch batch(shared, count, bytes, model::keystream(shared));
  for (uint32_t item = 0; item < count; ++item) {
    layout::KeystreamInput input{};
    randomize(input.key, sizeof input.key, random);
    randomize(input.iv, sizeof input.iv, random);
    if (item + 1 == count) std::memset(input.iv, 0xff, sizeof input.iv);
    input.generator = item % 3;
    append(batch.in, input);
  }
  return batch;
}

// One round of one plane, with a random key.
inline layout::SamplerHeader sampler_header(uint32_t generator, uint64_t seed = 1) {
  Random random(seed);
  layout::SamplerHeader header{
      {}, generator, 1, 1, layout::kBlockTrials, 0, 0, layout::words_of<layout::SampleBlock>(), 0};
  randomize(header.key, sizeof header.key, random);
  return header;
}

// Blocks that count on across 2^32, with zeroed payloads.
inline Batch sampler_batch(layout::SamplerHeader header, ByteView parameters,
                           model::RecordFunction model, uint32_t count) {
  using layout::kWordBytes;
  header.parameter_words = (parameters.size() + kWordBytes - 1) / kWordBytes;
  Batch batch(header, count, size_t{header.output_words} * kWordBytes, std::move(model));
  batch.shared.insert(batch.shared.end(), parameters.begin(), parameters.end());
  batch.shared.resize(sizeof header + size_t{header.parameter_words} * kWordBytes);
  for (uint32_t item = 0; item < count; ++item) {
    append(batch.in, layout::SamplerInput{uint64_t{0xffffffff} + item, {}});
    batch.in.resize(batch.in.size() + size_t{header.payload_words} * kWordBytes);
  }
  return batch;
}

// Shaped like a half Gaussian with that many rows, and with random digits.
inline model::Convolution bell_table(unsigned bits, unsigned rows, unsigned draws) {
  Random random(rows);
  model::Convolution convolution{bits, {1, 3, 67, 201}, {0}, -5};
  convolution.weights.resize(draws);
  const unsigned top = 64 - __builtin_clzll(rows - 1) - (rows > 16 ? 2 : 0);
  for (unsigned row = 1; row < rows; ++row) {
    const model::Chance digits = model::Chance{random() | uint64_t{1} << 63} << 64 | random();
    const unsigned zeros = top + (bits - 1 - top) * row * row / (rows * rows);
    convolution.table.push_back(digits >> (zeros + 128 - bits) << (128 - bits));
    convolution.table[0] -= convolution.table.back();
  }
  return convolution;
}

using TableMethod = model::SamplerProgram (*)(layout::SamplerHeader&, const model::Convolution&);

inline Batch table_batch(TableMethod method, const model::Convolution& convolution,
                         uint32_t generator, uint32_t count, uint64_t seed = 1) {
  layout::SamplerHeader header = sampler_header(generator, seed);
  const model::SamplerProgram program = method(header, convolution);
  return sampler_batch(header, program.parameters, program.model, count);
}

// Each generator, precision and depth of convolution, the extreme tables, and an empty launch.
inline std::vector<Batch> table_batches(TableMethod method) {
  return {table_batch(method, bell_table(64, 31, 1), layout::kShakePrng, 0),
          table_batch(method, bell_table(64, 57, 1), layout::kShakePrng, 3),
          table_batch(method, bell_table(64, 2, 2), layout::kAesPrng, 1),
          table_batch(method, bell_table(128, layout::kMaxTableRows, 4), layout::kTriviumPrng, 2)};
}

inline Batch binomial_batch(unsigned eta, uint32_t generator, uint32_t count, uint64_t seed = 1) {
  layout::SamplerHeader header = sampler_header(generator, seed);
  const model::SamplerProgram program = model::binomial_sampler(header, eta, -3);
  return sampler_batch(header, program.parameters, program.model, count);
}

}  // namespace pqaccel::bench
