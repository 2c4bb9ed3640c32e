// What standard LWE's Bernoulli form must give: plain arithmetic round the model's Bernoulli trial.
#pragma once

#include "host/model/cpu.hpp"
#include "host/model/testing/lwe_batches.hpp"
#include "host/model/testing/rejection_batches.hpp"

namespace pqaccel::bench {

// Width 3.397, as in the thesis.
inline model::RejectionPlan lwe_bernoulli_plan() {
  layout::BernoulliTable table = rough_bernoulli(4).bernoulli;
  table.center = 0;
  return model::bernoulli_plan(table);
}

// The first `blocks` of a stream, 17 words each.
inline std::vector<uint64_t> lwe_stream(const LweSet& set, layout::LweTag tag, uint32_t index,
                                        const uint8_t* seed, size_t blocks) {
  std::vector<uint64_t> words(17 * blocks);
  model::shake256({bytes_of(layout::lwe_domain(tag, index, set.n)), {seed, layout::kLweSeedBytes}},
                  reinterpret_cast<uint8_t*>(words.data()), 8 * words.size());
  return words;
}

inline std::vector<int32_t> lwe_bernoulli_noise(const LweSet& set, layout::LweTag tag,
                                                uint32_t index, const uint8_t* seed, size_t count) {
  constexpr size_t kTrials = layout::kBlockTrials;  // which the model tries at once
  std::vector<int32_t> samples;
  for (size_t first = 0; samples.size() < count; first += kTrials) {
    const auto words = lwe_stream(set, tag, index, seed, (first + kTrials) / 2);
    std::vector<uint64_t> planes(8 * kTrials);
    const uint64_t* starts[8];
    for (size_t k = 0; k < 8; ++k) {
      starts[k] = &planes[k * kTrials];
      for (size_t t = 0; t < kTrials; ++t) {
        planes[k * kTrials + t] = words[(first + t) / 2 * 17 + t % 2 * 8 + k];
      }
    }
    layout::SampleBlock block{};
    model::routines<model::RejectionRoutines>().try_planes(lwe_bernoulli_plan(), starts, block);
    samples.insert(samples.end(), block.samples, block.samples + block.count);
  }
  samples.resize(count);
  return samples;
}

inline uint32_t lwe_matrix_entry(const std::vector<uint64_t>& row, size_t column) {
  return row[column / 64 * 17 + column % 64 / 4] >> (column % 4 * 16);
}

inline uint32_t lwe_field(const uint8_t* packed, size_t index) {
  return (packed[index * 3 / 2] | packed[index * 3 / 2 + 1] << 8) >> (index % 2 * 4);
}

// The field must be zero.
inline void set_lwe_field(uint8_t* packed, size_t index, uint32_t value) {
  const uint32_t shifted = value % layout::kLweModulus << (index % 2 * 4);
  packed[index * 3 / 2] |= shifted;
  packed[index * 3 / 2 + 1] |= shifted >> 8;
}

inline void lwe_bernoulli_encrypt(const LweSet& set, const uint8_t* key_record,
                                  const layout::LweEncryptInput& in, uint8_t* out) {
  const size_t n = set.n, bits = layout::kLweBlockBits;
  const auto e = lwe_bernoulli_noise(set, layout::kLweTagErrors, 0, in.coins, 2 * n + bits);
  std::vector<uint32_t> c(e.begin() + set.n, e.end());
  const uint8_t* p = key_record + sizeof(layout::LweSeed);
  for (uint32_t i = 0; i < n; ++i) {
    const auto row = lwe_stream(set, layout::kLweTagA, i, key_record, n / 64);
    for (size_t j = 0; j < n; ++j) c[j] += e[i] * lwe_matrix_entry(row, j);
    for (size_t j = 0; j < bits; ++j) c[n + j] += e[i] * lwe_field(p, i * bits + j);
  }
  for (size_t j = 0; j < bits; ++j) c[n + j] += (in.message[j / 8] >> j % 8) << 11;
  std::memset(out, 0, layout::lwe_ciphertext_record_bytes(n));
  for (size_t j = 0; j < n + bits; ++j) set_lwe_field(out, j, c[j]);
}

inline void prepend_bernoulli_table(Batch& batch) {
  Aligned shared;
  append(shared, lwe_bernoulli_plan().bernoulli);
  batch.shared.insert(batch.shared.begin(), shared.begin(), shared.end());
}

inline Batch lwe_bernoulli_batch(const LweSet& set, const Aligned& key_record, uint32_t count) {
  Batch batch = lwe_encrypt_batch(set, key_record, count);
  prepend_bernoulli_table(batch);
  batch.model = [&set, key_record](const uint8_t* in, uint8_t* out, size_t items) {
    for (size_t i = 0; i < items; ++i, out += layout::lwe_ciphertext_record_bytes(set.n)) {
      lwe_bernoulli_encrypt(set, key_record.data(),
                            reinterpret_cast<const layout::LweEncryptInput*>(in)[i], out);
    }
  };
  return batch;
}

}  // namespace pqaccel::bench
