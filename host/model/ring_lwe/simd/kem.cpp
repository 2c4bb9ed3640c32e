// The KEM over Ring-LWE. One item's 24 polynomials of noise fill the Keccak lanes by themselves;
// the other hashes take a lane for each item.
#include "host/model/ring_lwe/simd/ring_lwe.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ring_lwe {
namespace {

using Ciphertext = layout::RingLweKemCiphertext;
constexpr size_t kBlocks = layout::kRingLweKemBlocks;
constexpr size_t kMessageBits = 8 * kSeedBytes;
static_assert(kBlocks <= kGroup);

class Encapsulator {
 public:
  uint8_t* message(size_t item) { return inputs_[item].message; }
  const uint8_t* secret(size_t item) const { return seeds_[item].secret; }
  Sponges& sponges() { return encryptor_.hasher.sponges; }

  // From the messages of up to kLanes64 items.
  void derive_seeds(const RingLwePlan& plan, size_t count) {
    Hash hashes[kLanes64];
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(inputs_[i].key_digest, plan.key_digest, kSeedBytes);
      hashes[i] = {layout::kRingLweTagKemSeeds, 0, reinterpret_cast<uint8_t*>(&inputs_[i]),
                   sizeof(Input), &seeds_[i]};
    }
    encryptor_.hasher.hash(plan, hashes, count, sizeof(Seeds));
  }

  void encrypt(const RingLwePlan& plan, size_t item, Ciphertext& out) {
    std::memcpy(doubled_, message(item), kSeedBytes);
    std::memcpy(doubled_ + kSeedBytes, message(item), kSeedBytes);
    Block blocks[kBlocks];
    for (uint32_t j = 0; j < kBlocks; ++j) {
      blocks[j] = {
          {layout::kRingLweTagKemNoise, 3 * j, seeds_[item].coins, kSeedBytes, out.blocks[j]},
          doubled_};
    }
    encryptor_.encrypt(plan, blocks, kBlocks);
  }

 private:
  struct Input {
    uint8_t message[kSeedBytes], key_digest[kSeedBytes];
  };
  struct Seeds {
    uint8_t secret[kSeedBytes], coins[kSeedBytes];
  };

  Encryptor encryptor_;
  Input inputs_[kLanes64];
  Seeds seeds_[kLanes64];
  uint8_t doubled_[2 * kSeedBytes];
};

class Decapsulator {
 public:
  // count <= kLanes64.
  void run(const RingLwePlan& plan, const Ciphertext* in, layout::RingLweSeed* out, size_t count) {
    std::memset(out, 0, count * sizeof *out);
    HashJob jobs[kLanes64];
    for (size_t i = 0; i < count; ++i) {
      decode(plan, in[i], encapsulator_.message(i));
      Rejection& input = rejections_[i];
      input.domain = layout::ring_lwe_domain(layout::kRingLweTagRejection, 0, plan.q);
      std::memcpy(input.key, plan.rejection_key, kSeedBytes);
      input.ciphertext = in[i];
      jobs[i] = {reinterpret_cast<uint8_t*>(&input), sizeof input, out[i].bytes};
    }
    encapsulator_.sponges().hash(kShake256, jobs, count, kSeedBytes);
    encapsulator_.derive_seeds(plan, count);
    for (size_t i = 0; i < count; ++i) {
      encapsulator_.encrypt(plan, i, again_);
      const uint32_t rejected =
          mask_if_different(reinterpret_cast<const uint8_t*>(in[i].blocks),
                            reinterpret_cast<const uint8_t*>(again_.blocks), sizeof again_.blocks);
      for (size_t at = 0; at < kSeedBytes; at += 4) {
        store(out[i].bytes + at, select(rejected, load<uint32_t>(out[i].bytes + at),
                                        load<uint32_t>(encapsulator_.secret(i) + at)));
      }
    }
  }

 private:
  struct Rejection {
    uint64_t domain;
    uint8_t key[kSeedBytes];
    Ciphertext ciphertext;
  };

  // A coefficient that is out of range needs no verdict: no re-encryption can equal it.
  void decode(const RingLwePlan& plan, const Ciphertext& ciphertext, uint8_t* message) {
    std::memset(sums_, 0, sizeof sums_);
    for (const auto& block : ciphertext.blocks) {
      decryptor_.unmask(plan, block);
      for (size_t i = 0; i < kMaxN; i += kLanes32) {
        const U32 w = load<U32>(decryptor_.w + i);
        const U32 distance = select(U32(I32(plan.q / 2 - w) >> 31), plan.q - w, w);
        store(sums_ + i % kMessageBits, load<U32>(sums_ + i % kMessageBits) + distance);
      }
    }
    const uint32_t threshold = kBlocks * (plan.q / 2);
    for (size_t i = 0; i < kMessageBits; i += kLanes32) {
      store(sums_ + i, (threshold - 1 - load<U32>(sums_ + i)) >> 31);
    }
    pack_bits(sums_, kMessageBits, 1, message);
  }

  Encapsulator encapsulator_;
  Decryptor decryptor_;
  alignas(64) uint32_t sums_[kMessageBits];
  Ciphertext again_;
  Rejection rejections_[kLanes64];
};

}  // namespace

void encaps(const RingLwePlan& plan, const layout::RingLweSeed* in,
            layout::RingLweEncapsulation* out, size_t count) {
  Scratch<Encapsulator> encapsulator;
  for (size_t first = 0; first < count; first += kLanes64) {
    const size_t size = smaller(kLanes64, count - first);
    for (size_t i = 0; i < size; ++i) {
      std::memcpy(encapsulator->message(i), in[first + i].bytes, kSeedBytes);
    }
    encapsulator->derive_seeds(plan, size);
    for (size_t i = 0; i < size; ++i) {
      encapsulator->encrypt(plan, i, out[first + i].ciphertext);
      out[first + i].secret = {};
      std::memcpy(out[first + i].secret.bytes, encapsulator->secret(i), kSeedBytes);
    }
  }
}

void decaps(const RingLwePlan& plan, const Ciphertext* in, layout::RingLweSeed* out, size_t count) {
  Scratch<Decapsulator> decapsulator;
  for (size_t first = 0; first < count; first += kLanes64) {
    decapsulator->run(plan, in + first, out + first, smaller(kLanes64, count - first));
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ring_lwe
