#pragma once

#include "host/model/lwe/lwe.hpp"
#include "host/model/testing/support.hpp"

namespace pqaccel::model::test {

template <typename Record>
Records<Record> lwe_random_records(size_t count, uint64_t seed) {
  Records<Record> records(count);
  const Bytes bytes = random_bytes(count * sizeof(Record), seed);
  std::memcpy(records.data(), bytes.data(), bytes.size());
  return records;
}

// One secret key, and the model's three operations under it.
struct LweKey {
  LweKey(const LweSet& parameters, uint64_t number)
      : set(parameters), secret(lwe_random_records<layout::LweSeed>(1, number)) {}

  SecretBytes key_record() const {
    return run<uint8_t>(lwe_keygen(set), secret.data(), 1, layout::lwe_key_record_bytes(set.n));
  }

  SecretBytes encrypt(const Records<layout::LweEncryptInput>& items) const {
    return run<uint8_t>(lwe_encrypt(set, key_record()), items.data(), items.size(),
                        items.size() * layout::lwe_ciphertext_record_bytes(set.n));
  }

  Records<layout::LweBlock> decrypt(const SecretBytes& ciphertexts) const {
    const size_t count = ciphertexts.size() / layout::lwe_ciphertext_record_bytes(set.n);
    return run<layout::LweBlock>(lwe_decrypt(set, lwe_packed_r2(set, secret[0].seed)),
                                 ciphertexts.data(), count, count);
  }

  const LweSet& set;
  Records<layout::LweSeed> secret;
};

}  // namespace pqaccel::model::test
