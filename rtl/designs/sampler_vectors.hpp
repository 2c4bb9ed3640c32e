// The input and the verdict of a design in samplers.toml, whose file defines batch_of. A design
// that has a generator overwrites the planes that are written here.
#pragma once

#include "host/model/testing/sampler_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

// `seed` selects the key.
bench::Batch batch_of(uint32_t blocks, uint64_t seed);

inline bench::Batch batch_of(const Run& run) {
  return batch_of(run.count / layout::kBlockTrials, run.secret);
}

void write_inputs(const Run& run) {  // NOLINT(misc-definitions-in-headers): one to a program
  bench::Batch batch = batch_of(run);
  const auto& header = bench::record_at<layout::SamplerHeader>(batch.shared);
  Beats requests = beats_in(header.key), planes;
  requests.push_back(header.rounds | uint64_t{header.length} << 32);
  for (uint32_t item = 0; item < batch.count; ++item) {
    const uint64_t block = bench::record_at<layout::SamplerInput>(batch.in, item).block;
    requests.push_back(block);
    for (uint64_t plane = 0; plane < header.rounds; ++plane) {
      alignas(64) layout::KeystreamInput input{{}, {}, header.generator, {}};
      const uint64_t iv[] = {block, plane};
      std::memcpy(input.key, header.key, sizeof input.key);
      std::memcpy(input.iv, iv, sizeof iv);
      bench::Aligned words(size_t{8} * header.length);
      model::keystream({8 * header.length, {}})(bytes_of(input).data(), words.data(), 1);
      extend(planes, words);
    }
  }
  write_stream("requests", requests);
  write_stream("planes", planes);
  write_stream(
      "data",
      beats_in(ByteView(batch.shared).slice(sizeof header, batch.shared.size() - sizeof header)));
}

bool outputs_match_model(const Run& run) {  // NOLINT(misc-definitions-in-headers): likewise
  const bench::Batch batch = batch_of(run);
  bench::Aligned blocks = batch.expected();
  Beats accepted;
  for (uint32_t item = 0; item < batch.count; ++item) {
    for (const int32_t sample : bench::record_at<layout::SampleBlock>(blocks, item).samples) {
      accepted.push_back(static_cast<uint32_t>(sample) | uint64_t{1} << 32);
    }
  }
  return read_stream("outcomes") == accepted;
}

}  // namespace pqaccel::rtl
