#include "generated/tesla_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "kernels/scheme/tesla/sign.hpp"

PQ_DECLARE_TOP(ring_tesla_i_keygen_v1);
PQ_DECLARE_TOP(ring_tesla_i_sign_v1);
PQ_DECLARE_TOP(ring_tesla_i_verify_v1);
PQ_DECLARE_TOP(ring_tesla_ii_verify_v1);
PQ_DECLARE_TOP(ring_tesla_hw_verify_v1);

namespace pqaccel::bench {
namespace {

using layout::kTeslaN;

TEST(TeslaTops, SigningRefillsItsSlotsAndReusesItsWindow) {
  using Attempts = kernel::tesla::Attempts<RingTeslaI, kernel::tesla::ByNtt<RingTeslaI>>;
  const TeslaSet& set = tesla_set("ring-tesla-i");
  EXPECT_TRUE(matches_model(ring_tesla_i_sign_v1,
                            sign_batch(set, key_pair(set).signing, Attempts::kWindow + 9)));
}

// A digest skips a hash, so a run of them changes what lies between the dependent ones.
TEST(TeslaTops, DigestsAloneAreSignedAndVerified) {
  const TeslaSet& set = tesla_set("ring-tesla-i");
  Batch signing = sign_batch(set, key_pair(set).signing, 20);
  for (uint32_t item = 0; item < signing.count; ++item) {
    record_at<layout::TeslaMessage>(signing.in, item).length = 64;
    record_at<layout::TeslaMessage>(signing.in, item).is_digest = 1;
  }
  Aligned signatures = launch(ring_tesla_i_sign_v1, signing);
  EXPECT_TRUE(agrees_with_model(signatures, signing));
  Batch verifying = verify_batch(set, 0);
  for (; verifying.count < signing.count; ++verifying.count) {
    append(verifying.in, record_at<layout::TeslaMessage>(signing.in, verifying.count));
    append(verifying.in, record_at<layout::TeslaSignature>(signatures, verifying.count));
  }
  EXPECT_TRUE(matches_model(ring_tesla_i_verify_v1, verifying));
}

TEST(TeslaTops, BatchesLongerThanThePipelineKeepTheirOrder) {
  const TeslaSet& set = tesla_set("ring-tesla-i");
  EXPECT_TRUE(matches_model(ring_tesla_i_keygen_v1, keygen_batch(set, set.keygen_shared(), 20)));
  EXPECT_TRUE(matches_model(ring_tesla_i_verify_v1, verify_batch(set, 50)));
}

TEST(TeslaTops, KeygenGivesUpWithZeroKeysWhenAllNoiseIsTooLarge) {
  const TeslaSet& set = tesla_set("ring-tesla-i");
  layout::TeslaKeygenShared shared = set.keygen_shared();
  std::fill_n(shared.cdt, set.cdt_entries, 0);
  Aligned expected(sizeof(layout::TeslaKeygenOutput));
  record_at<layout::TeslaKeygenOutput>(expected).result.status = layout::kGaveUp;
  EXPECT_EQ(launch(ring_tesla_i_keygen_v1, keygen_batch(set, shared, 1)), expected);
}

// With a zero ring and no errors, every w is zero and so fails the test on its low bits.
TEST(TeslaTops, SigningGivesUpWithoutReleasingAnAttempt) {
  const TeslaSet& set = tesla_set("ring-tesla-i");
  Aligned expected(sizeof(layout::TeslaSignature));
  record_at<layout::TeslaSignature>(expected).status = layout::kGaveUp;
  record_at<layout::TeslaSignature>(expected).attempts = layout::kTeslaMaxAttempts;
  EXPECT_EQ(launch(ring_tesla_i_sign_v1, sign_batch(set, {}, 1)), expected);
}

// Under the key t = 0, any z has a commitment that hashes right, so only its bound can refuse it.
Batch signature_with_coefficient(const TeslaSet& set, unsigned index, int32_t value) {
  layout::TeslaVerifyShared key{};
  key.ring = set.ring;
  layout::TeslaVerifyInput input{};
  input.message.length = 64;
  input.message.is_digest = 1;
  uint32_t z[kTeslaN];
  for (unsigned i = 0; i < kTeslaN; ++i) {
    const int32_t coefficient = i == index ? value : static_cast<int32_t>(i) - 200;
    z[i] = (coefficient + set.q) % set.q;
    for (unsigned bit = 0, at = i * set.z_bits; bit < set.z_bits; ++bit, ++at) {
      input.signature.z[at / 8] |= ((coefficient + set.B) >> bit & 1) << at % 8;
    }
  }
  Batch products = comba_batch(kTeslaN, set.q, 0);
  products.count = 2;
  for (const auto* operand : {set.ring.a1, +std::as_const(z), set.ring.a2, +std::as_const(z)}) {
    for (unsigned i = 0; i < kTeslaN; ++i) append(products.in, operand[i]);
  }
  Aligned v = products.expected();
  uint8_t high[kTeslaN];
  for (unsigned i = 0; i < kTeslaN; ++i) {
    high[i] =
        (record_at<uint32_t>(v, i) >> set.d) + 16 * (record_at<uint32_t>(v, kTeslaN + i) >> set.d);
  }
  const uint64_t domain = layout::tesla_domain(layout::kTeslaTagCommitment, 0, set.q);
  model::shake256({bytes_of(domain), {input.message.bytes, 64}, high}, input.signature.commitment,
                  32);
  Batch batch(key, 1, sizeof(layout::StatusWord), model::tesla_verify(set, key));
  append(batch.in, input);
  return batch;
}

TEST(TeslaTops, VerificationRefusesAResponseJustPastTheBound) {
  for (const auto& [name, top] : {std::pair{"ring-tesla-i", &ring_tesla_i_verify_v1},
                                  std::pair{"ring-tesla-ii", &ring_tesla_ii_verify_v1},
                                  std::pair{"ring-tesla-hw", &ring_tesla_hw_verify_v1}}) {
    const TeslaSet& set = tesla_set(name);
    const int32_t bound = set.B - set.U;
    for (const unsigned index : {0U, kTeslaN - 1}) {
      for (const int32_t value :
           {bound, -bound, bound + 1, -bound - 1, static_cast<int32_t>(set.B + 1)}) {
        const Batch batch = signature_with_coefficient(set, index, value);
        Aligned verdict = launch(top, batch);
        EXPECT_EQ(record_at<layout::StatusWord>(verdict).status,
                  std::abs(value) <= bound ? layout::kOk : layout::kInvalid)
            << name << ' ' << value;
        EXPECT_TRUE(agrees_with_model(verdict, batch));
      }
    }
  }
}

}  // namespace
}  // namespace pqaccel::bench
