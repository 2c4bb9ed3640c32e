// Seeded inputs for each kernel, with the model's function for them.
#pragma once

#include <cstring>
#include <random>
#include <vector>

#include "host/model/polymul/polymul.hpp"
#include "host/model/sha3.hpp"
#include "host/model/tesla/tesla.hpp"

namespace pqaccel::bench {

using Random = std::mt19937_64;
using Aligned = SecretBytes;

template <typename Plain>
void append(Aligned& bytes, const Plain& value) {
  const ByteView view = bytes_of(value);
  bytes.insert(bytes.end(), view.begin(), view.end());
}

template <typename Record>
Record& record_at(Aligned& bytes, size_t index = 0) {
  return reinterpret_cast<Record*>(bytes.data())[index];
}

inline void randomize(uint8_t* bytes, size_t count, Random& random) {
  for (size_t i = 0; i < count; ++i) bytes[i] = static_cast<uint8_t>(random());
}

struct Batch {
  Aligned shared;
  Aligned in;
  uint32_t count;
  size_t out_record_bytes;
  model::RecordFunction model;

  template <typename Shared>
  Batch(const Shared& block, uint32_t records, size_t out_bytes, model::RecordFunction function)
      : count(records), out_record_bytes(out_bytes), model(std::move(function)) {
    append(shared, block);
  }

  Aligned expected() const {
    Aligned out(count * out_record_bytes);
    model(in.data(), out.data(), count);
    return out;
  }
};

// make(count) for each of the counts.
template <typename Make>
std::vector<Batch> batches_of(std::initializer_list<uint32_t> counts, Make make) {
  std::vector<Batch> batches;
  for (const uint32_t count : counts) batches.push_back(make(count));
  return batches;
}

// Every rate, suffix and length, from a random state.
inline Batch sha3_batch(uint32_t chunk_bytes, uint32_t output_bytes, uint32_t count) {
  Random random(count);
  const layout::Sha3Shared shared{chunk_bytes, output_bytes, {}};
  Batch batch(shared, count, sizeof(layout::Sha3Output) + output_bytes, model::sha3(shared));
  for (uint32_t item = 0; item < count; ++item) {
    constexpr uint32_t kSuffixes[] = {layout::kShakeSuffix, layout::kSha3Suffix,
                                      layout::kMoreFollows};
    layout::Sha3Input input{};
    input.rate_bytes = 8 * (9 + random() % 13);
    input.suffix = kSuffixes[item % 3];
    input.length = random() % (chunk_bytes + 1);
    if (input.suffix == layout::kMoreFollows) input.length -= input.length % input.rate_bytes;
    for (uint64_t& lane : input.state.lanes) lane = random();
    append(batch.in, input);
    batch.in.resize(batch.in.size() + chunk_bytes);
    randomize(&batch.in[batch.in.size() - chunk_bytes], input.length, random);
  }
  return batch;
}

// The first item has every coefficient q - 1. The second has b = 0, whose negation is q itself.
inline Batch comba_batch(uint32_t n, uint32_t q, uint32_t count) {
  Random random(n + count);
  const layout::PolymulShared shared{n, q, 0, {}};
  Batch batch(shared, count, 4 * n, model::dense_product(shared));
  for (uint32_t item = 0; item < count; ++item) {
    for (uint32_t i = 0; i < 2 * n; ++i) {
      const uint32_t extreme = item == 1 && i >= n ? 0 : q - 1;
      append(batch.in, item < 2 ? extreme : static_cast<uint32_t>(random() % q));
    }
  }
  return batch;
}

// The first two items have every coefficient q - 1, and every term of one sign.
inline Batch sparse_batch(uint32_t n, uint32_t q, uint32_t weight, uint32_t count) {
  Random random(n + count);
  const layout::PolymulShared shared{n, q, weight, {}};
  Batch batch(shared, count, 4 * n, model::sparse_product(shared));
  for (uint32_t item = 0; item < count; ++item) {
    for (uint32_t i = 0; i < n; ++i) {
      append(batch.in, item < 2 ? q - 1 : static_cast<uint32_t>(random() % q));
    }
    for (uint32_t i = 0; i < n; ++i) {
      const uint32_t sign = (item < 2 ? item : random() % 2) * layout::kNegativeTerm;
      append(batch.in, static_cast<uint32_t>(random() % n) | sign);
    }
  }
  return batch;
}

inline Batch keygen_batch(const TeslaSet& set, const layout::TeslaKeygenShared& shared,
                          uint32_t count, uint64_t seed = 1) {
  Random random(seed);
  Batch batch(shared, count, sizeof(layout::TeslaKeygenOutput), model::tesla_keygen(set, shared));
  for (uint32_t item = 0; item < count; ++item) {
    layout::TeslaKeygenInput input{};
    randomize(input.seed, sizeof input.seed, random);
    append(batch.in, input);
  }
  return batch;
}

struct KeyPair {
  layout::TeslaSignShared signing;
  layout::TeslaVerifyShared verifying;
};

inline KeyPair key_pair(const TeslaSet& set, uint64_t seed = 1) {
  Aligned out = keygen_batch(set, set.keygen_shared(), 1, seed).expected();
  const auto& keys = record_at<layout::TeslaKeygenOutput>(out);
  return {{set.ring, keys.signing_key},
          *model::tesla_verify_shared(set, {keys.public_key, set.public_key_bytes()})};
}

// Lengths on each side of SHAKE256's block boundary, at both limits, and a digest.
inline Batch sign_batch(const TeslaSet& set, const layout::TeslaSignShared& key, uint32_t count) {
  constexpr uint32_t kLengths[] = {33, 64, 0, 95, 96, 97, layout::kTeslaShortMessageBytes};
  Random random(count);
  Batch batch(key, count, sizeof(layout::TeslaSignature), model::tesla_sign(set, key));
  for (uint32_t item = 0; item < count; ++item) {
    layout::TeslaMessage message{};
    message.length = kLengths[item % std::size(kLengths)];
    message.is_digest = message.length == 64 ? 1 : 0;
    randomize(message.coins, sizeof message.coins, random);
    randomize(message.bytes, message.length, random);
    append(batch.in, message);
  }
  return batch;
}

// Even items are valid. Odd ones have one bit flipped, in z, the commitment or the message.
inline Batch verify_batch(const TeslaSet& set, uint32_t count) {
  const KeyPair keys = key_pair(set);
  Batch signing = sign_batch(set, keys.signing, count);
  Aligned signatures = signing.expected();
  Batch batch(keys.verifying, count, sizeof(layout::StatusWord),
              model::tesla_verify(set, keys.verifying));
  for (uint32_t item = 0; item < count; ++item) {
    layout::TeslaVerifyInput input{record_at<layout::TeslaMessage>(signing.in, item),
                                   record_at<layout::TeslaSignature>(signatures, item)};
    if (item % 6 == 1) input.signature.z[item % set.z_bytes()] ^= 1;
    if (item % 6 == 3) input.signature.commitment[31] ^= 0x80;
    if (item % 6 == 5) input.message.bytes[0] ^= 1;
    append(batch.in, input);
  }
  return batch;
}

}  // namespace pqaccel::bench
