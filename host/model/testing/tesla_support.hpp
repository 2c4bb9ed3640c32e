#pragma once

#include "host/model/tesla/tesla.hpp"
#include "host/model/testing/support.hpp"

namespace pqaccel::model::test {

inline Records<layout::TeslaKeygenInput> tesla_seeds(size_t count) {
  Records<layout::TeslaKeygenInput> seeds(count);
  for (size_t i = 0; i < count; ++i) std::memcpy(seeds[i].seed, random_bytes(32, i).data(), 32);
  return seeds;
}

// Of every length, with some digests among them.
inline Records<layout::TeslaMessage> tesla_messages(size_t count, uint64_t seed = 0) {
  std::mt19937_64 random(seed);
  Records<layout::TeslaMessage> messages(count);
  for (layout::TeslaMessage& message : messages) {
    message.is_digest = random() % 5 == 0;
    message.length = message.is_digest ? 64 : random() % (layout::kTeslaShortMessageBytes + 1);
    for (size_t i = 0; i < message.length; ++i) message.bytes[i] = static_cast<uint8_t>(random());
    for (uint8_t& coin : message.coins) coin = static_cast<uint8_t>(random());
  }
  return messages;
}

// One key, with the active unit's functions for it.
struct TeslaKey {
  explicit TeslaKey(const TeslaSet& set,
                    const Records<layout::TeslaKeygenInput>& seed = tesla_seeds(1))
      : record(run<layout::TeslaKeygenOutput>(tesla_keygen(set, set.keygen_shared()), seed)[0]),
        public_key(record.public_key, record.public_key + set.public_key_bytes()),
        sign(tesla_sign(set, {set.ring, record.signing_key})),
        verify(tesla_verify(set, tesla_verify_shared(set, public_key).value())) {}

  layout::TeslaKeygenOutput record;
  Bytes public_key;
  RecordFunction sign, verify;
};

template <typename Body>
void on_every_set_and_unit(const Body& body) {
  for (const TeslaSet* set : tesla_sets()) {
    SCOPED_TRACE(std::string(set->name));
    on_every_unit([&] { body(*set); });
  }
}

inline size_t count_valid(const RecordFunction& verify,
                          const Records<layout::TeslaVerifyInput>& items) {
  size_t valid = 0;
  for (const layout::StatusWord& word : run<layout::StatusWord>(verify, items)) {
    EXPECT_TRUE(word.status == layout::kOk || word.status == layout::kInvalid);
    valid += word.status == layout::kOk;
  }
  return valid;
}

}  // namespace pqaccel::model::test
