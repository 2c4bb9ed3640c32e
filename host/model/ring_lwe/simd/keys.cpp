// Ring-LWE key generation, and the expansion of a public key.
#include "host/model/ring_lwe/simd/ring_lwe.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ring_lwe {
namespace {

// The spectrum of a, from the 2n public words of its stream.
void keep_residues(const RingLwePlan& plan, const uint16_t* words, uint32_t* a) {
  size_t kept = 0;
  for (size_t i = 0; i < 2 * plan.n && kept < plan.n; ++i) {
    a[kept] = words[i] & ((1u << plan.q_bits) - 1);
    kept += a[kept] < plan.q ? 1 : 0;
  }
  std::memset(a + kept, 0, (plan.n - kept) * sizeof *a);
}

class KeyMaker {
 public:
  // count <= kGroup.
  void run(const RingLwePlan& plan, const layout::RingLweSeed* in, layout::RingLweKeyPair* out,
           size_t count) {
    Hash hashes[2 * kGroup];
    for (size_t i = 0; i < count; ++i) {
      hashes[i] = {layout::kRingLweTagSeeds, 0, in[i].bytes, kSeedBytes, &seeds_[i]};
    }
    hasher_.hash(plan, hashes, count, sizeof(Seeds));
    for (size_t i = 0; i < count; ++i) {
      declassify(seeds_[i].ring, kSeedBytes);
      hashes[i] = {layout::kRingLweTagRing, 0, seeds_[i].ring, kSeedBytes, ring_words_[i]};
    }
    hasher_.hash(plan, hashes, count, 4 * plan.n);

    std::memset(out, 0, count * sizeof *out);
    for (size_t i = 0; i < count; ++i) out[i].result.status = layout::kGaveUp;
    for (uint32_t draw = 0, left = count; left != 0 && draw < layout::kRingLweMaxDraws; ++draw) {
      size_t wanted = 0;
      for (size_t i = 0; i < 2 * count; ++i) {
        if (out[i / 2].result.status == layout::kOk) continue;
        hashes[wanted++] = {layout::kRingLweTagKeyNoise, static_cast<uint32_t>(2 * draw + i % 2),
                            seeds_[i / 2].noise, kSeedBytes, secrets_[i / 2][i % 2]};
      }
      hasher_.draw_noise(plan, hashes, wanted);
      for (size_t i = 0; i < count; ++i) {
        if (out[i].result.status == layout::kOk || is_too_long(plan, i)) continue;
        write_keys(plan, i, out[i]);
        --left;
      }
    }
  }

 private:
  struct Seeds {
    uint8_t ring[kSeedBytes], noise[kSeedBytes], rejection_key[kSeedBytes];
  };

  bool is_too_long(const RingLwePlan& plan, size_t item) const {
    U32 squares{};
    for (const Poly& poly : secrets_[item]) {
      for (size_t i = 0; i < plan.n; i += kLanes32) {
        const U32 coefficient = load<U32>(poly + i) - plan.q;
        squares += coefficient * coefficient;
      }
    }
    return reveal(mask_if_below(plan.norm_cap, sum_of_lanes(squares)));
  }

  void write_keys(const RingLwePlan& plan, size_t item, layout::RingLweKeyPair& keys) {
    auto& [r1, r2] = secrets_[item];
    to_spectrum(plan, r1);
    to_spectrum(plan, r2);
    keep_residues(plan, ring_words_[item], a_);
    for (size_t i = 0; i < plan.n; i += kLanes32) {
      const U32 secret = residue(plan, load<U32>(r2 + i));
      store(keys.secret_key.r2 + i, secret);
      store(r1 + i, residue(plan, load<U32>(r1 + i) + (plan.q - load<U32>(a_ + i)) * secret));
    }
    std::memcpy(keys.public_key, seeds_[item].ring, kSeedBytes);
    pack_bits(r1, plan.n, plan.q_bits, keys.public_key + kSeedBytes);
    std::memcpy(keys.secret_key.rejection_key, seeds_[item].rejection_key, kSeedBytes);
    keys.result.status = layout::kOk;
  }

  Hasher hasher_;
  alignas(64) Poly secrets_[kGroup][2];
  Poly a_;
  uint16_t ring_words_[kGroup][2 * kMaxN];
  Seeds seeds_[kGroup];
};

}  // namespace

void keygen(const RingLwePlan& plan, const layout::RingLweSeed* in, layout::RingLweKeyPair* out,
            size_t count) {
  Scratch<KeyMaker> maker;
  for (size_t first = 0; first < count; first += kGroup) {
    maker->run(plan, in + first, out + first, smaller(kGroup, count - first));
  }
}

bool expand_public_key(const RingLwePlan& plan, const uint8_t* bytes,
                       layout::RingLwePublicKey& key) {
  uint8_t padded[layout::kRingLweMaxBlockBytes / 2 + kUnpackSlack] = {};
  std::memcpy(padded, bytes + kSeedBytes, packed_bytes(plan));
  Poly a, p;
  unpack_bits(padded, plan.n, plan.q_bits, p);

  uint16_t words[2 * kMaxN];
  const Hash ring{layout::kRingLweTagRing, 0, bytes, kSeedBytes, words};
  Scratch<Hasher>()->hash(plan, &ring, 1, 4 * plan.n);
  keep_residues(plan, words, a);
  for (size_t i = 0; i < plan.n; ++i) {
    if (p[i] >= plan.q) return false;
    key.a_and_p[i][0] = a[i];
    key.a_and_p[i][1] = p[i];
  }
  return true;
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ring_lwe
