// What designs.toml launches. Messages have 32 bytes and no context.
#pragma once

#include "host/model/testing/ml_dsa_batches.hpp"

namespace pqaccel::bench {

inline Batch counted_seeds(const MlDsaSet& set, uint32_t count) {
  std::vector<uint64_t> seeds;
  while (seeds.size() < count) seeds.push_back(seeds.size());
  return dsa::seeds_batch(set, seeds);
}

inline layout::MlDsaMessage usual_message(uint64_t number) {
  Random random(number);
  layout::MlDsaMessage message{};
  message.length = 2 + 32;
  randomize(message.coins, sizeof message.coins, random);
  randomize(message.bytes + 2, 32, random);
  return message;
}

// With no key, message i has key i.
inline Batch usual_signing(const MlDsaSet& set, ByteView secret_key, uint32_t count) {
  Batch batch = dsa::empty_batch(model::ml_dsa_sign(set, secret_key));
  for (uint32_t i = 0; i < count; ++i) {
    const Aligned own_key = secret_key.empty() ? dsa::keys_of(set, i).secret_key : Aligned();
    dsa::add_record(batch, {own_key, bytes_of(usual_message(i))});
  }
  return batch;
}

inline Batch messages_to_sign(const MlDsaSet& set, bool key_per_item, uint32_t count) {
  return usual_signing(set, key_per_item ? Aligned() : dsa::keys_of(set).secret_key, count);
}

inline Batch signatures_to_verify(const MlDsaSet& set, bool key_per_item, uint32_t count) {
  const Batch signing = messages_to_sign(set, key_per_item, count);
  const Aligned signatures = signing.expected();
  Batch batch = dsa::empty_batch(
      model::ml_dsa_verify(set, key_per_item ? Aligned() : dsa::keys_of(set).public_key));
  for (uint32_t i = 0; i < count; ++i) {
    dsa::add_record(batch, {key_per_item ? dsa::keys_of(set, i).public_key : Aligned(),
                            bytes_of(usual_message(i)),
                            {&signatures[i * signing.out_record_bytes], set.signature_bytes}});
  }
  return batch;
}

// A message that takes `attempts` under key 1, and as many with the s1, s2 and t0 of another key,
// which `secret` picks. Its challenges are the same under both.
inline Batch signing_with_other_secrets(const MlDsaSet& set, uint32_t count, uint64_t secret,
                                        uint32_t attempts) {
  constexpr size_t kSeedBytes = 128;  // rho, K and tr
  Aligned key = dsa::keys_of(set).secret_key;
  uint64_t message = 0;
  const auto batch = [&] {
    Batch made = dsa::empty_batch(model::ml_dsa_sign(set, key));
    while (made.count < count) dsa::add_record(made, {bytes_of(usual_message(message))});
    return made;
  };
  const auto takes_attempts = [&] {
    const Aligned out = batch().expected();
    layout::MlDsaResult result;
    std::memcpy(&result, &out[out.size() - sizeof result], sizeof result);
    return result.attempts == attempts;
  };
  while (!takes_attempts()) ++message;
  for (uint64_t i = 0; i != 10'000; ++i) {
    const Aligned other = dsa::keys_of(set, (secret + 1) << 32 | i).secret_key;
    std::copy(other.begin() + kSeedBytes, other.end(), key.begin() + kSeedBytes);
    if (takes_attempts()) return batch();
  }
  throw std::runtime_error("no other secrets take as many attempts");
}

}  // namespace pqaccel::bench
