// ML-DSA key generation (algorithm 6). Keccak lanes hold different keys for the first and last
// hashes, and different polynomials of one key in between.
#include "host/model/simd/ml_dsa.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

class KeyMaker {
 public:
  void run(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t count) {
    const MlDsaSet& set = plan.set;
    HashJob jobs[kLanes64]{};
    for (size_t i = 0; i < count; ++i) {
      jobs[i] = inputs_[i].job(in[i].seed, set.l << 8 | set.k, seeds_[i].rho);
    }
    sponges_.hash(kShake256, jobs, count, sizeof(Seeds));
    for (size_t i = 0; i < count; ++i) {
      sample_secrets(set, seeds_[i].noise);
      jobs[i] = write_keys(plan, seeds_[i].rho, seeds_[i].key, out + i * plan.records.out_bytes);
    }
    sponges_.hash(kShake256, jobs, count, kDigestBytes);
  }

  bool rebuild(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out) {
    const MlDsaSet& set = plan.set;
    const U32 most = splat(2 * set.eta);
    U32 faults{};
    for (size_t j = 0; j < set.l + set.k; ++j) {
      unpack_bits(secret_key + kSecretsAt + packed_bytes(j, set.eta_bits), kN, set.eta_bits,
                  fields_[j]);
      for (size_t i = 0; i < kN; i += kLanes32) faults |= most - load<U32>(fields_[j] + i);
    }
    const HashJob job = write_keys(plan, secret_key, secret_key + kSeedBytes, out);
    sponges_.hash(kShake256, &job, 1, kDigestBytes);
    return !reveal(mask_if_any_negative(faults));
  }

 private:
  struct Seeds {
    uint8_t rho[kSeedBytes], noise[2 * kSeedBytes], key[kSeedBytes];
  };

  static constexpr size_t kBlockNibbles = 2 * kShake256.rate, kUnpacked = 320;

  // Appends one block's accepted half-bytes. Which were rejected says nothing about the others.
  size_t take(const MlDsaSet& set, const uint8_t* block, uint32_t* fields, size_t filled) {
    const uint32_t limit = set.eta == 2 ? 15 : 9;
    unpack_bits(block, kUnpacked, 4, nibbles_);
    for (size_t i = 0; i < kBlockNibbles; i += kLanes32) {
      const U32 nibbles = load<U32>(nibbles_ + i);
      store_bytes(accepted_ + i, (nibbles - limit) >> 31);
      if (set.eta == 2) {
        store(nibbles_ + i, reduce_once(reduce_once(nibbles, splat(10)), splat(5)));
      }
    }
    declassify(accepted_, sizeof accepted_);
    for (size_t i = 0; i < kBlockNibbles && filled < kN; i += kLanes32) {
      PQACCEL_UNROLL
      for (size_t j = 0; j < kLanes32; ++j) {
        fields[filled] = nibbles_[i + j];
        filled += accepted_[i + j];
      }
    }
    return smaller(filled, kN);
  }

  // ExpandS (algorithm 33). A field is eta - s, as the key holds it.
  void sample_secrets(const MlDsaSet& set, const uint8_t* seed) {
    for (size_t first = 0; first < set.l + set.k; first += kLanes64) {
      const size_t lanes = smaller(kLanes64, set.l + set.k - first);
      HashJob jobs[kLanes64]{};
      size_t filled[kLanes64] = {};
      for (size_t i = 0; i < lanes; ++i) jobs[i] = noise_[i].job(seed, first + i, blocks_[i]);
      sponges_.absorb(kShake256, jobs, lanes);
      for (size_t total = 0; total < lanes * kN;) {
        sponges_.squeeze(kShake256.rate, jobs, lanes, kShake256.rate);
        total = 0;
        for (size_t i = 0; i < lanes; ++i) {
          total += filled[i] = take(set, blocks_[i], fields_[first + i], filled[i]);
        }
      }
    }
  }

  // Writes both keys from fields_, except for tr, and returns the job that does that.
  HashJob write_keys(const MlDsaPlan& plan, const uint8_t* rho, const uint8_t* key, uint8_t* out) {
    const MlDsaSet& set = plan.set;
    uint8_t* secret_key = out + layout::padded_bytes(set.public_key_bytes);
    std::memset(out, 0, plan.records.out_bytes);
    std::memcpy(out, rho, kSeedBytes);
    std::memcpy(secret_key, rho, kSeedBytes);
    std::memcpy(secret_key + kSeedBytes, key, kSeedBytes);
    for (size_t j = 0; j < set.l + set.k; ++j) {
      for (size_t i = 0; i < kN; i += kLanes32) {
        store_bytes(narrow_[j] + i, load<U32>(fields_[j] + i));
      }
    }
    pack_bytes(narrow_, set.l + set.k, set.eta_bits, secret_key + kSecretsAt);

    sampler_.expand(set, rho, sponges_, matrix_, set.l);
    for (size_t j = 0; j < set.l; ++j) {
      subtract_from(set.eta, fields_[j], s1_[j]);
      scaled_spectrum(plan, s1_[j]);
    }
    for (size_t row = 0; row < set.k; ++row) {
      multiply_row(plan, matrix_ + row * set.l, s1_, set.l, t1_[row]);
      add_and_round(set.eta, fields_[set.l + row], t1_[row], t0_[row]);
    }
    pack_bits(reinterpret_cast<const uint32_t*>(t1_), set.k * kN, kT1Bits, out + kSeedBytes);
    pack_bits(reinterpret_cast<const uint32_t*>(t0_), set.k * kN, kD,
              secret_key + kSecretsAt + packed_bytes(set.l + set.k, set.eta_bits));
    return {out, set.public_key_bytes, secret_key + kMlDsaKeyDigestAt};
  }

  // Adds s2, and applies Power2Round (algorithm 35). `low` gets the fields 2^(d-1) - t0.
  static void add_and_round(uint32_t eta, const uint32_t* s2, uint32_t* t, uint32_t* low) {
    const U32 q = splat(kQ);
    for (size_t i = 0; i < kN; i += kLanes32) {
      const U32 sum = load<U32>(t + i) + reduce_once(q + eta - load<U32>(s2 + i), q);
      const U32 raised = reduce_once(sum, q) + ((1u << (kD - 1)) - 1);
      store(t + i, raised >> kD);
      store(low + i, ~raised & ((1u << kD) - 1));
    }
  }

  alignas(64) Poly matrix_[kMaxK * kMaxL], s1_[kMaxL], t1_[kMaxK], t0_[kMaxK];
  uint32_t fields_[kMaxL + kMaxK][kN + 16];  // take may pass kN by a vector
  uint32_t nibbles_[kUnpacked];
  BytePoly narrow_[kMaxL + kMaxK];
  uint8_t accepted_[kBlockNibbles];
  uint8_t blocks_[kLanes64][kUnpacked / 2 + kUnpackSlack];
  NumberedSeed<kSeedBytes> inputs_[kLanes64];
  NumberedSeed<2 * kSeedBytes> noise_[kLanes64];
  Seeds seeds_[kLanes64];
  MatrixSampler sampler_;
  Sponges sponges_;
};

}  // namespace

void keygen(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t count) {
  Scratch<KeyMaker> maker;
  for (size_t first = 0; first < count; first += kLanes64) {
    maker->run(plan, in + first, out + first * plan.records.out_bytes,
               smaller(kLanes64, count - first));
  }
}

bool rebuild_keys(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out) {
  Scratch<KeyMaker> maker;
  return maker->rebuild(plan, secret_key, out);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
