#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "host/model/ntt_twiddles.hpp"
#include "host/model/sha3.hpp"
#include "host/model/testing/tesla_support.hpp"
#include "host/model/tests/block_routines.hpp"

namespace pqaccel::model::test {
namespace {

using layout::kTeslaN;
using layout::TeslaKeygenOutput;
using layout::TeslaSignature;
using layout::TeslaVerifyInput;

std::string short_digest(std::initializer_list<ByteView> parts) {
  uint8_t digest[16];
  shake256(parts, digest, sizeof digest);
  return hex(digest);
}

Records<TeslaVerifyInput> signed_messages(const TeslaKey& key,
                                          const Records<layout::TeslaMessage>& messages) {
  const auto signatures = run<TeslaSignature>(key.sign, messages);
  Records<TeslaVerifyInput> items(messages.size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = {messages[i], signatures[i]};
  return items;
}

// Batches of every size around the lane counts give what each item gives alone.
template <typename Out, typename In>
void expect_batches_match_single_items(const RecordFunction& function, const Records<In>& in) {
  Records<Out> alone;
  for (const In& item : in) alone.push_back(run<Out>(function, &item, 1, 1)[0]);
  for (const size_t count : {0, 2, 3, 4, 5, 7, 8, 9, 17}) {
    const auto batch = run<Out>(function, in.data(), count, count);
    for (size_t i = 0; i < count; ++i) {
      EXPECT_EQ(std::memcmp(&batch[i], &alone[i], sizeof(Out)), 0) << i << " of " << count;
    }
  }
}

}  // namespace

// No set of ours has so large a modulus, but a user's may.
TEST(Tesla, VerifiesWhatItSignsUpToTheLargestModulus) {
  for (const uint32_t q : {67104769, 159993857, 268409857}) {
    const auto set = std::make_unique<TeslaSet>(tesla_set("ring-tesla-ii"));
    set->q = q;
    set->q_bits = 32 - __builtin_clz(q);
    set->psi = find_ntt_root(kTeslaN, q);
    set->d = set->q_bits > 27 ? 24 : 23;
    set->B = (1 << 23) - 1;
    set->z_bits = 24;
    on_every_unit([&] {
      const TeslaKey key(*set);
      EXPECT_EQ(count_valid(key.verify, signed_messages(key, tesla_messages(20))), 20U) << q;
    });
  }
}

TEST(Tesla, MatchesTheNumpyReference) {
  std::ifstream file(PQACCEL_MODEL "/tesla/tests/digests.txt");
  size_t rows = 0;
  for (std::string line; std::getline(file, line);) {
    if (line[0] == '#') continue;
    ++rows;
    SCOPED_TRACE(line);
    std::string name, key_digest, signature_digest;
    uint32_t length = 0;
    std::istringstream(line) >> name >> length >> key_digest >> signature_digest;
    const TeslaSet& set = tesla_set(name);
    on_every_unit([&] {
      Bytes stream(64 + length);
      shake256({name + " " + std::to_string(length)}, stream.data(), stream.size());
      Records<layout::TeslaKeygenInput> seed(1);
      std::memcpy(seed[0].seed, stream.data(), 32);
      const TeslaKey key(set, seed);
      EXPECT_EQ(short_digest({key.public_key}), key_digest);

      const bool is_long = length > layout::kTeslaShortMessageBytes;
      layout::TeslaMessage message{is_long ? 64 : length, is_long, {}, {}, {}};
      std::memcpy(message.coins, stream.data() + 32, 32);
      if (is_long) {
        shake256({bytes_of(layout::tesla_domain(layout::kTeslaTagMessage, 0, set.q)),
                  key.record.signing_key.key_digest, ByteView(stream).slice(64, length)},
                 message.bytes, 64);
      } else {
        std::memcpy(message.bytes, stream.data() + 64, length);
      }
      const auto items = signed_messages(key, {message});
      const TeslaSignature& signature = items[0].signature;
      EXPECT_EQ(short_digest({{signature.z, set.z_bytes()}, signature.commitment}),
                signature_digest);
      EXPECT_EQ(count_valid(key.verify, items), 1u);
    });
  }
  EXPECT_EQ(rows, 7 * tesla_sets().size());
}

// The widest unit signs 20,000; each narrower one must give the same bytes for a tenth of them.
TEST(Tesla, EverySignatureVerifiesAtTheExpectedAttemptRate) {
  constexpr size_t kBatches = 40, kBatch = 500;
  for (const TeslaSet* set : tesla_sets()) {
    SCOPED_TRACE(std::string(set->name));
    const ScopedVectorUnit widest(available_vector_units().back());
    const auto seeds = tesla_seeds(kBatches);
    double attempts = 0;
    for (size_t batch = 0; batch < kBatches; ++batch) {
      const TeslaKey key(*set, {seeds[batch]});
      const auto messages = tesla_messages(kBatch, batch);
      const auto items = signed_messages(key, messages);
      ASSERT_EQ(count_valid(key.verify, items), kBatch);
      for (const TeslaVerifyInput& item : items) attempts += item.signature.attempts;
      if (batch % 10 != 0) continue;
      on_every_unit([&] {
        const TeslaKey same_key(*set, {seeds[batch]});
        const auto same = signed_messages(same_key, messages);
        EXPECT_EQ(std::memcmp(same.data(), items.data(), kBatch * sizeof items[0]), 0);
        EXPECT_EQ(count_valid(same_key.verify, items), kBatch);
      });
    }
    // Four standard errors of a geometric count. The thesis's 4.35, 2.94 and 2.5 are outside them.
    const double rate = set->mean_attempts, count = kBatches * kBatch;
    EXPECT_NEAR(attempts / count, rate, 4 * std::sqrt(rate * (rate - 1) / count));
  }
}

TEST(Tesla, EveryBitOfASignatureCounts) {
  on_every_set_and_unit([](const TeslaSet& set) {
    const TeslaKey key(set);
    const TeslaVerifyInput good = signed_messages(key, tesla_messages(1))[0];
    size_t valid = 0;
    for (size_t byte = 0; byte < set.signature_bytes(); ++byte) {
      Records<TeslaVerifyInput> items(8, good);
      for (size_t bit = 0; bit < 8; ++bit) {
        TeslaSignature& bad = items[bit].signature;
        (byte < set.z_bytes() ? bad.z[byte] : bad.commitment[byte - set.z_bytes()]) ^= 1 << bit;
      }
      valid += count_valid(key.verify, items);
    }
    EXPECT_EQ(valid, 0u);
    EXPECT_EQ(count_valid(key.verify, {good}), 1u);
  });
}

TEST(Tesla, AnotherMessageOrKeyIsRefused) {
  on_every_set_and_unit([](const TeslaSet& set) {
    const TeslaKey key(set), other(set, {tesla_seeds(2)[1]});
    auto items = signed_messages(key, Records<layout::TeslaMessage>(2, {5, 0, {}, {}, {1, 2, 3}}));
    EXPECT_EQ(count_valid(other.verify, items), 0u);
    items[0].message.bytes[4] ^= 1;
    items[1].message.length += 1;
    EXPECT_EQ(count_valid(key.verify, items), 0u);
  });
}

TEST(Tesla, ABatchGivesWhatItsItemsGiveAlone) {
  on_every_set_and_unit([](const TeslaSet& set) {
    const TeslaKey key(set);
    if (set.name == "ring-tesla-i") {  // the one set that often redraws
      expect_batches_match_single_items<TeslaKeygenOutput>(tesla_keygen(set, set.keygen_shared()),
                                                           tesla_seeds(17));
    }
    expect_batches_match_single_items<TeslaSignature>(key.sign, tesla_messages(17));
    auto items = signed_messages(key, tesla_messages(17));
    for (size_t i = 0; i < items.size(); i += 3) items[i].signature.z[i] ^= 1;
    expect_batches_match_single_items<layout::StatusWord>(key.verify, items);
  });
}

TEST(Tesla, ALoopThatGivesUpReleasesNothing) {
  on_every_unit([] {
    TeslaSet set = tesla_set("ring-tesla-i");
    const TeslaKey key(set);
    const auto zero_ring = tesla_sign(set, {{}, key.record.signing_key});  // w is always too small
    const TeslaSignature no_signature{{}, {}, layout::kGaveUp, layout::kTeslaMaxAttempts, {}};
    for (const TeslaSignature& signature : run<TeslaSignature>(zero_ring, tesla_messages(3))) {
      EXPECT_EQ(hex(bytes_of(signature)), hex(bytes_of(no_signature)));
    }
    set.U = 0;
    set.cdt_entries = 1;
    const TeslaKeygenOutput no_key{{}, {}, {layout::kGaveUp, {}}};
    EXPECT_EQ(hex(bytes_of(TeslaKey(set).record)), hex(bytes_of(no_key)));
  });
}

TEST(Tesla, APublicKeyNeedsItsLengthAndReducedCoefficients) {
  on_every_set_and_unit([](const TeslaSet& set) {
    EXPECT_FALSE(tesla_verify_shared(set, Bytes(set.public_key_bytes() - 1)));
    EXPECT_FALSE(tesla_verify_shared(set, Bytes(set.public_key_bytes() + 1)));
    for (const size_t place : {0, 511, 512, 1023}) {
      for (const uint32_t value : {set.q - 1, set.q}) {
        std::vector<uint32_t> t(2 * kTeslaN);
        t[place] = value;
        Bytes packed(set.public_key_bytes());
        routines<BlockRoutines>().pack_bits(t.data(), t.size(), set.q_bits, packed.data());
        EXPECT_EQ(tesla_verify_shared(set, packed).has_value(), value < set.q);
        EXPECT_EQ(is_tesla_public_key(set, packed), value < set.q);
      }
    }
  });
}

}  // namespace pqaccel::model::test
