// Seeded inputs for the ML-DSA kernels.
#pragma once

#include "host/model/ml_dsa/ml_dsa.hpp"
#include "host/model/testing/batches.hpp"

namespace pqaccel::bench::dsa {

using layout::MlDsaMessage;
using layout::padded_bytes;

inline Batch empty_batch(const model::MlDsaLaunch& launch) {
  Batch batch(layout::MlDsaShared{}, 0, launch.out_bytes, launch.function);
  batch.shared = launch.shared;
  return batch;
}

// Each part is padded to whole words.
inline void add_record(Batch& batch, std::initializer_list<ByteView> parts) {
  for (const ByteView part : parts) {
    pqaccel::append(batch.in, part);
    batch.in.resize(padded_bytes(batch.in.size()));
  }
  ++batch.count;
}

// A seed is a number in its first eight bytes.
inline Batch seeds_batch(const MlDsaSet& set, const std::vector<uint64_t>& seeds) {
  Batch batch = empty_batch(model::ml_dsa_keygen(set));
  for (const uint64_t seed : seeds) add_record(batch, {bytes_of(seed)});
  return batch;
}

struct Keys {
  Aligned public_key, secret_key;
};

inline Keys keys_of(const MlDsaSet& set, uint64_t seed = 1) {
  const Aligned out = seeds_batch(set, {seed}).expected();
  return {secret_copy({out.data(), set.public_key_bytes}),
          secret_copy({&out[padded_bytes(set.public_key_bytes)], set.secret_key_bytes})};
}

// Lengths at both limits and on each side of SHAKE256's block boundary, and a mu.
inline MlDsaMessage message_of(uint64_t number) {
  constexpr uint32_t kLengths[] = {layout::kMlDsaShortMessageBytes, 0, 64, 71, 72, 73, 33};
  Random random(number);
  MlDsaMessage message{};
  message.length = kLengths[number % std::size(kLengths)];
  message.is_digest = message.length == 64 ? 1 : 0;
  randomize(message.coins, sizeof message.coins, random);
  randomize(message.bytes, message.length, random);
  return message;
}

// Messages `first` and up. With no key, message i has key i.
inline Batch signing_batch(const MlDsaSet& set, ByteView secret_key, uint32_t count,
                           uint64_t first = 0) {
  Batch batch = empty_batch(model::ml_dsa_sign(set, secret_key));
  for (uint64_t i = first; i < first + count; ++i) {
    const Aligned own_key = secret_key.empty() ? keys_of(set, i).secret_key : Aligned();
    add_record(batch, {own_key, bytes_of(message_of(i))});
  }
  return batch;
}

inline Aligned signature_of(const MlDsaSet& set, ByteView secret_key, uint64_t message) {
  Aligned signature = signing_batch(set, secret_key, 1, message).expected();
  signature.resize(set.signature_bytes);
  return signature;
}

// Even items are valid. Odd ones have one bit flipped, in z, the commitment or the message.
inline Batch verifying_batch(const MlDsaSet& set, bool key_per_item, uint32_t count) {
  Batch batch =
      empty_batch(model::ml_dsa_verify(set, key_per_item ? Aligned() : keys_of(set).public_key));
  for (uint32_t i = 0; i < count; ++i) {
    const Keys keys = keys_of(set, key_per_item ? i : 1);
    Aligned signature = signature_of(set, keys.secret_key, i);
    MlDsaMessage message = message_of(i);
    if (i % 6 == 1) signature[set.commitment_bytes + 100 * i % 2000] ^= 1;
    if (i % 6 == 3) signature[set.commitment_bytes - 1] ^= 0x80;
    if (i % 6 == 5) message.bytes[0] ^= 1;
    add_record(batch, {key_per_item ? keys.public_key : ByteView(), bytes_of(message), signature});
  }
  return batch;
}

}  // namespace pqaccel::bench::dsa
