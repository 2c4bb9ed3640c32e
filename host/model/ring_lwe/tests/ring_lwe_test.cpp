// scripts/tests/test_cli_ring_lwe.py compares every vector unit with the reference.
#include <algorithm>

#include "host/model/sha3.hpp"
#include "host/model/testing/ring_lwe_support.hpp"

namespace pqaccel::model::test::ring_lwe {
namespace {

using namespace layout;

// Over 200 keys, since the rate differs from key to key.
double raw_failure_rate(const RingLweSet& set) {
  constexpr size_t kKeys = 200, kMessages = 100;
  size_t failures = 0;
  for (uint64_t seed = 0; seed < kKeys; ++seed) {
    const RingLweDecapsShared keys = ring_lwe_keys(set, seed);
    const auto messages = random_ring_lwe_records<RingLweMessage>(kMessages, kKeys + seed);
    const auto blocks = ring_lwe_blocks(set, keys.public_key, messages);
    const auto found = run<RingLweDecrypted>(ring_lwe_decrypt(set, keys.secret_key), blocks.data(),
                                             kMessages, kMessages);
    for (size_t i = 0; i < kMessages; ++i) {
      failures += std::memcmp(found[i].bytes, messages[i].bytes, set.message_bytes()) != 0 ? 1 : 0;
    }
  }
  return static_cast<double>(failures) / (kKeys * kMessages);
}

// The computed rates are for keys without a cap on their length, which lowers them by under a
// tenth. The measurement's standard error is 9% and 5%.
TEST(RingLwe, RawBlocksFailAtTheComputedRate) {
  const auto is_near = [](double rate, double computed) {
    std::printf("measured %.2f%%, computed %.2f%%\n", 100 * rate, 100 * computed);
    return rate > 0.7 * computed && rate < 1.25 * computed;
  };
  const RingLweSet &small = ring_lwe_set("ring-lwe-256"), &large = ring_lwe_set("ring-lwe-512");
  EXPECT_TRUE(is_near(raw_failure_rate(small), 0.0088));
  EXPECT_TRUE(is_near(raw_failure_rate(large), 0.0255));

  RingLweSet narrower = large;  // the control: noise 7% too narrow
  narrower.cdt_entries = small.cdt_entries;
  std::memcpy(narrower.cdt, small.cdt, sizeof small.cdt);
  EXPECT_FALSE(is_near(raw_failure_rate(narrower), 0.0255));
}

// Random words never reach the table's far entries, or tie with an entry's upper half. These tables
// are made of the very words that the first draw reads, one below, on and above each.
TEST(RingLwe, EveryUnitSearchesTheWholeCdtExactly) {
  RingLweSet set = ring_lwe_set("ring-lwe-256");
  set.norm_cap = INT32_MAX;
  set.cdt_entries = std::size(set.cdt);
  const auto seeds = random_ring_lwe_records<RingLweSeed>(1, 1);
  uint8_t derived[64];
  uint64_t stream[4 + 63];
  shake256({bytes_of(ring_lwe_domain(kRingLweTagSeeds, 0, set.q)), seeds[0].bytes}, derived, 64);
  shake256({bytes_of(ring_lwe_domain(kRingLweTagKeyNoise, 0, set.q)), {derived + 32, 32}},
           reinterpret_cast<uint8_t*>(stream), sizeof stream);
  std::sort(stream + 4, std::end(stream));
  std::vector<std::string> keys;
  for (const int offset : {-1, 0, 1}) {
    for (size_t i = 0; i < set.cdt_entries; ++i) set.cdt[i] = stream[4 + i] + offset;
    keys.emplace_back();
    on_every_unit([&] {
      const std::string key = hex(run<RingLweKeyPair>(ring_lwe_keygen(set), seeds)[0].public_key);
      if (keys.back().empty()) keys.back() = key;
      EXPECT_EQ(key, keys.back());
    });
  }
  EXPECT_NE(keys[0], keys[1]);
  EXPECT_EQ(keys[1], keys[2]);
}

TEST(RingLwe, KemAgreesAndRejectsImplicitly) {
  constexpr size_t kCount = 35;
  const RingLweSet& set = ring_lwe_set("ring-lwe-512");
  on_every_unit([&] {
    const RingLweDecapsShared keys = ring_lwe_keys(set);
    const auto sent = run<RingLweEncapsulation>(ring_lwe_encaps(set, keys.public_key),
                                                random_ring_lwe_records<RingLweSeed>(kCount, 2));
    Records<RingLweKemCiphertext> ciphertexts;
    for (size_t i = 0; i < kCount; ++i) {
      ciphertexts.push_back(sent[i].ciphertext);
      // Both ends of every block.
      if (i % 2 == 1) ciphertexts[i].blocks[i / 4 % 8][i % 4 == 1 ? 0 : 1791] ^= 1 << i % 8;
    }
    const auto found = run<RingLweSeed>(ring_lwe_decaps(set, keys), ciphertexts);
    for (size_t i = 0; i < kCount; ++i) {
      RingLweSeed rejection{};
      shake256({bytes_of(ring_lwe_domain(kRingLweTagRejection, 0, set.q)),
                keys.secret_key.rejection_key, bytes_of(ciphertexts[i])},
               rejection.bytes, sizeof rejection.bytes);
      EXPECT_EQ(hex(bytes_of(found[i])), hex(bytes_of(i % 2 == 1 ? rejection : sent[i].secret)));
    }
  });
}

}  // namespace
}  // namespace pqaccel::model::test::ring_lwe
