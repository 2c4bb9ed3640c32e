// The ML-KEM tops and every vector unit of the model, on long batches and on keys that no key
// generation makes.
#include "hls_tests/support/launch.hpp"
#include "hls_tests/support/stale_memory.hpp"
#include "host/model/cpu.hpp"
#include "host/model/testing/ml_kem_batches.hpp"
#include "kernels/scheme/ml_kem/codec.hpp"

PQ_DECLARE_TOP(ml_kem_keygen_v1);
PQ_DECLARE_TOP(ml_kem_encaps_v1);
PQ_DECLARE_TOP(ml_kem_decaps_v1);

namespace pqaccel::bench {
namespace {

// The kernel starts on dirty memories, which must not show. Returns its output.
template <typename Top, typename MakeBatch>
Aligned run_against_every_unit(Top top, const MakeBatch& make_batch) {
  const DirtyMemories dirty;
  Aligned out = launch(top, make_batch());
  for (const model::VectorUnit unit : model::available_vector_units()) {
    const model::ScopedVectorUnit scope(unit);
    EXPECT_TRUE(agrees_with_model(out, make_batch())) << name_of(unit);
  }
  return out;
}

// Two 12-bit fields, whose residues must stay the same.
void add_q_where_it_fits(uint8_t* three_bytes) {
  uint32_t pair = 0;
  std::memcpy(&pair, three_bytes, 3);
  for (const unsigned shift : {0, 12}) {
    if ((pair >> shift & 0xfff) + layout::kMlKemQ <= 0xfff) pair += layout::kMlKemQ << shift;
  }
  std::memcpy(three_bytes, &pair, 3);
}

template <unsigned Bits>
void expect_exact_rounding() {
  constexpr uint32_t kQ = layout::kMlKemQ;
  for (uint32_t x = 0; x < kQ; ++x) {
    ASSERT_EQ(kernel::ml_kem::compress(x, Bits),
              ((x << (Bits + 1)) + kQ) / (2 * kQ) % (1U << Bits));
  }
  for (uint32_t code = 0; code < 1U << Bits; ++code) {
    ASSERT_EQ(kernel::ml_kem::decompress(code, Bits), (2 * code * kQ + (1U << Bits)) >> (Bits + 1));
    ASSERT_EQ(kernel::ml_kem::compress(kernel::ml_kem::decompress(code, Bits), Bits), code);
  }
}

TEST(MlKem, CompressionRoundsEveryResidueExactly) {
  expect_exact_rounding<1>();
  expect_exact_rounding<4>();
  expect_exact_rounding<5>();
  expect_exact_rounding<10>();
  expect_exact_rounding<11>();
}

// Long enough to fill every stream, to meet each residue in v about ten times, and to meet several
// matrix entries that need a fourth block.
TEST(MlKem, LongBatchesMatchOnEveryUnit) {
  constexpr uint32_t kItems = 131;
  for (const MlKemSet& set : kMlKemSets) {
    SCOPED_TRACE(std::string(set.name));
    run_against_every_unit(ml_kem_keygen_v1, [&] { return ml_kem_keygen_batch(set, kItems); });
    for (const KemKeys keys : {KemKeys::kShared, KemKeys::kPerItem}) {
      Aligned sent = run_against_every_unit(ml_kem_encaps_v1,
                                            [&] { return ml_kem_encaps_batch(set, keys, kItems); });
      Aligned received = run_against_every_unit(
          ml_kem_decaps_v1, [&] { return ml_kem_decaps_batch(set, keys, kItems); });
      const size_t words = sent.size() / kItems / layout::kWordBytes;
      for (uint32_t item = 0; item < kItems; ++item) {
        const auto& ours = record_at<layout::MlKemResult>(sent, (item + 1) * words - 1);
        const auto& theirs = record_at<layout::MlKemResult>(received, item);
        const bool bad_key = keys == KemKeys::kPerItem && item == kKemBadKeyItem;
        EXPECT_EQ(ours.status, bad_key ? layout::kInvalid : layout::kOk);
        EXPECT_EQ(theirs.status, ours.status);
        EXPECT_EQ(equal(ours.shared_secret, theirs.shared_secret), item % 2 == 0) << item;
      }
    }
  }
}

// Decapsulation has no modulus check, so a value of q or more stands for its residue.
TEST(MlKem, AnUnreducedSecretVectorGivesTheSameSecrets) {
  for (const MlKemSet& set : kMlKemSets) {
    const auto plain = [&] { return ml_kem_decaps_batch(set, KemKeys::kPerItem, 3); };
    const auto unreduced = [&] {
      Batch batch = plain();
      for (size_t record = 0; record < batch.in.size(); record += batch.in.size() / batch.count) {
        for (size_t at = 0; at < set.mode.vector_bytes(); at += 3) {
          add_q_where_it_fits(&batch.in[record + at]);
        }
      }
      return batch;
    };
    ASSERT_NE(unreduced().in, plain().in);
    EXPECT_EQ(run_against_every_unit(ml_kem_decaps_v1, unreduced), plain().expected());
  }
}

// A public key of q - 1 throughout, and a secret key of all ones, with and without its digest.
TEST(MlKem, ExtremeKeysMatchOnEveryUnit) {
  for (const MlKemSet& set : kMlKemSets) {
    const uint8_t largest_residues[] = {0x00, 0x0d, 0xd0};
    Aligned ek(set.mode.ek_bytes());
    for (size_t at = 0; at < ek.size(); ++at) ek[at] = largest_residues[at % 3];
    Aligned sent = run_against_every_unit(ml_kem_encaps_v1, [&] {
      Batch batch = ml_kem_batch(model::ml_kem_encaps(set, ek), 9);
      for (size_t item = 0; item < batch.count; ++item) batch.in[64 * item] = item;
      return batch;
    });
    EXPECT_EQ(record_at<layout::MlKemResult>(sent, sent.size() / 64 - 1).status, layout::kOk);

    Aligned dk(set.mode.dk_bytes(), 0xff);
    for (const layout::Status status : {layout::kInvalid, layout::kOk}) {
      Aligned received = run_against_every_unit(ml_kem_decaps_v1, [&] {
        Batch batch = ml_kem_batch(model::ml_kem_decaps(set, dk), 2);
        std::fill_n(batch.in.begin(), set.mode.ciphertext_bytes(), 0xff);
        return batch;
      });
      EXPECT_EQ(record_at<layout::MlKemResult>(received).status, status);
      renew_key_digest(set, dk.data());
    }
  }
}

TEST(MlKem, AModeOutOfRangeIsForcedIntoIt) {
  Batch batch = ml_kem_encaps_batch(ml_kem_set("ml-kem-1024"), KemKeys::kPerItem, 2);
  record_at<layout::MlKemMode>(batch.shared) = {255, 254, 255, 255, 255, {}};
  EXPECT_TRUE(matches_model(ml_kem_encaps_v1, batch));
}

}  // namespace
}  // namespace pqaccel::bench
