// Each of Ring-TESLA's bounds, tried on its edge, where random inputs almost never land.
#include <algorithm>
#include <numeric>

#include "host/model/polymul/polymul.hpp"
#include "host/model/sha3.hpp"
#include "host/model/testing/tesla_support.hpp"
#include "host/model/tests/block_routines.hpp"

namespace pqaccel::model::test {
namespace {

using layout::kTeslaN;

// a1 * z, then a2 * z.
Records<uint32_t> times_ring(const TeslaSet& set, const std::vector<uint32_t>& z_plus_b) {
  Records<uint32_t> operands(4 * kTeslaN);
  for (size_t i = 0; i < kTeslaN; ++i) {
    operands[i] = set.ring.a1[i];
    operands[2 * kTeslaN + i] = set.ring.a2[i];
    operands[kTeslaN + i] = operands[3 * kTeslaN + i] = (z_plus_b[i] + set.q - set.B) % set.q;
  }
  return run<uint32_t>(dense_product({kTeslaN, set.q, 0, {}}), operands.data(), 2, 2 * kTeslaN);
}

// Under the public key t1 = t2 = 0 the challenge drops out, so any z can be given the right hash.
layout::TeslaVerifyInput forge_for_zero_key(const TeslaSet& set,
                                            const std::vector<uint32_t>& z_plus_b) {
  const auto v = times_ring(set, z_plus_b);
  uint8_t high[kTeslaN];
  for (size_t i = 0; i < kTeslaN; ++i) high[i] = (v[i] >> set.d) + 16 * (v[kTeslaN + i] >> set.d);
  layout::TeslaVerifyInput item{{64, 1, {}, {}, {}}, {}};
  shake256({bytes_of(layout::tesla_domain(layout::kTeslaTagCommitment, 0, set.q)),
            {item.message.bytes, 64},
            high},
           item.signature.commitment, sizeof item.signature.commitment);
  routines<BlockRoutines>().pack_bits(z_plus_b.data(), kTeslaN, set.z_bits, item.signature.z);
  return item;
}

uint32_t largest_sum(const int16_t* poly, size_t omega) {
  std::vector<uint32_t> sizes(kTeslaN);
  std::transform(poly, poly + kTeslaN, sizes.begin(), [](int value) { return std::abs(value); });
  std::sort(sizes.begin(), sizes.end());
  return std::accumulate(sizes.end() - omega, sizes.end(), 0u);
}

}  // namespace

TEST(Tesla, AForgedZIsRefusedFromJustPastTheBound) {
  on_every_set_and_unit([](const TeslaSet& set) {
    const auto verify =
        tesla_verify(set, tesla_verify_shared(set, Bytes(set.public_key_bytes())).value());
    const auto bound = static_cast<int32_t>(set.B - set.U);
    for (const size_t place : {0, 15, 273, 511}) {
      for (const int32_t value : {bound, -bound, bound + 1, -bound - 1}) {
        std::vector<uint32_t> z(kTeslaN, set.B + 7);
        z[place] = set.B + value;
        EXPECT_EQ(count_valid(verify, {forge_for_zero_key(set, z)}), std::abs(value) == bound);
      }
    }
  });
}

TEST(Tesla, NoiseIsKeptUpToItsBoundExactly) {
  on_every_set_and_unit([](TeslaSet set) {
    const layout::TeslaSigningKey key = TeslaKey(set).record.signing_key;
    set.U = largest_sum(key.s, set.omega);
    EXPECT_EQ(hex(bytes_of(TeslaKey(set).record.signing_key.s)), hex(bytes_of(key.s)));
    set.U -= 1;
    EXPECT_LE(largest_sum(TeslaKey(set).record.signing_key.s, set.omega), set.U);
  });
}

// With s = e = 0, w is a * z, so a signature shows the largest L and U that would let it through.
TEST(Tesla, AnAttemptIsKeptUpToItsBoundsExactly) {
  on_every_unit([] {
    const TeslaSet& set = tesla_set("ring-tesla-ii");
    for (const layout::TeslaMessage& message : tesla_messages(60)) {
      const auto sign_with = [&](uint32_t l_bound, uint32_t u_bound) {
        TeslaSet changed = set;
        changed.L = l_bound;
        changed.U = u_bound;
        return run<layout::TeslaSignature>(tesla_sign(changed, {set.ring, {}}), &message, 1, 1)[0];
      };
      const layout::TeslaSignature signature = sign_with(set.L, set.U);
      std::vector<uint32_t> z(kTeslaN);
      routines<BlockRoutines>().unpack_bits(signature.z, kTeslaN, set.z_bits, z.data());
      uint32_t z_room = set.B, w_room = set.q;
      for (const uint32_t field : z) z_room = std::min({z_room, field, 2 * set.B - field});
      for (const uint32_t w : times_ring(set, z)) {
        const uint32_t step = 1u << set.d, low = w % step;
        w_room = std::min({w_room, low, step - 1 - low, set.q - 1 - w});
      }
      EXPECT_EQ(sign_with(w_room, z_room).attempts, signature.attempts);
      EXPECT_GT(sign_with(w_room + 1, set.U).attempts, signature.attempts);
      EXPECT_GT(sign_with(set.L, z_room + 1).attempts, signature.attempts);
    }
  });
}

}  // namespace pqaccel::model::test
