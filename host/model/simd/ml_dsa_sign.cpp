// ML-DSA signing (algorithm 7). Each Keccak lane holds one item's attempt; when the item is done,
// the next one takes its lane.
#include "host/model/simd/ml_dsa.hpp"
#include "host/model/simd/sparse.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

class KeyExpander {
 public:
  void expand(const MlDsaPlan& plan, const uint8_t* secret_key, MlDsaSigningKey& key) {
    const MlDsaSet& set = plan.set;
    sampler_.expand(set, secret_key, sponges_, key.matrix, set.l);
    const uint8_t* packed = secret_key + kSecretsAt;
    const uint32_t eta = set.eta;
    for (size_t j = 0; j < set.l + set.k; ++j, packed += packed_bytes(1, set.eta_bits)) {
      unpack_bits(packed, kN, set.eta_bits, fields_);
      for (size_t i = 0; i < kN; ++i) small_[i] = static_cast<int16_t>(eta - fields_[i]);
      make_windows<int16_t>(small_, kN, 0, key.windows[j]);
    }
    for (size_t row = 0; row < set.k; ++row, packed += packed_bytes(1, kD)) {
      unpack_bits(packed, kN, kD, fields_);
      subtract_from(1u << (kD - 1), fields_, fields_);
      forward_ntt(*plan.ntt, fields_, key.t0[row]);
    }
  }

 private:
  alignas(64) Poly fields_;
  int16_t small_[kN];
  MatrixSampler sampler_;
  Sponges sponges_;
};

struct MaskSeedInput {
  uint8_t key[kSeedBytes], coins[kSeedBytes], mu[kDigestBytes];
};

struct alignas(64) Attempt {
  Poly low[kMaxK];  // of w, and later of w - c * s2
  BytePoly high[kMaxK];
  uint8_t masks[kMaxL][packed_bytes(1, kMaxZBits) + kUnpackSlack];
  Commitment commitment;
  uint8_t mask_seed[kDigestBytes];
  uint32_t number;
  const MlDsaSigningKey* key;
  uint8_t* out;
};

// For records that bring their own keys.
struct LaneKeys {
  MlDsaSigningKey keys[kLanes64];
  KeyExpander expander;
};

class Signer {
 public:
  void run(const MlDsaSignPlan& plan, LaneKeys* own_keys, const uint8_t* in, uint8_t* out,
           size_t count) {
    const MlDsaRecords& records = plan.records;
    size_t busy = 0, next = 0;
    for (size_t lane = 0; lane < kLanes64; ++lane) lanes_[lane] = &attempts_[lane];
    while (busy > 0 || next < count) {
      for (; busy < kLanes64 && next < count; ++busy, ++next) {
        const uint8_t* record = in + next * records.in_bytes;
        if (next % kLanes64 == 0) derive_seeds(plan, record, smaller(kLanes64, count - next));
        Attempt& attempt = *lanes_[busy];
        std::memcpy(attempt.commitment.mu, waiting_[next % kLanes64].mu, kDigestBytes);
        std::memcpy(attempt.mask_seed, waiting_seeds_[next % kLanes64], kDigestBytes);
        attempt.number = 0;
        attempt.out = out + next * records.out_bytes;
        attempt.key = &plan.key;
        if (own_keys != nullptr) {
          MlDsaSigningKey& key = own_keys->keys[&attempt - attempts_];
          own_keys->expander.expand(plan, record, key);
          attempt.key = &key;
        }
      }
      expand_masks(plan.set, busy);
      commit(plan, busy);
      for (size_t lane = busy; lane-- > 0;) {
        Attempt* attempt = lanes_[lane];
        if (!conclude(plan, *attempt)) continue;
        lanes_[lane] = lanes_[--busy];
        lanes_[busy] = attempt;
      }
    }
  }

 private:
  // mu and the masks' seed, for the next items in line.
  void derive_seeds(const MlDsaSignPlan& plan, const uint8_t* record, size_t count) {
    const size_t key_bytes = plan.records.key_bytes;
    HashJob jobs[kLanes64];
    digests_.clear();
    for (size_t i = 0; i < count; ++i, record += plan.records.in_bytes) {
      const uint8_t* seeds = key_bytes != 0 ? record : plan.seeds;
      const auto& message = *reinterpret_cast<const layout::MlDsaMessage*>(record + key_bytes);
      MaskSeedInput& input = waiting_[i];
      std::memcpy(input.key, seeds + kSeedBytes, sizeof input.key);
      std::memcpy(input.coins, message.coins, sizeof input.coins);
      digests_.add(seeds + kMlDsaKeyDigestAt, message, input.mu);
      jobs[i] = {input.key, sizeof input, waiting_seeds_[i]};
    }
    digests_.hash(sponges_);
    sponges_.hash(kShake256, jobs, count, kDigestBytes);
  }

  // ExpandMask (algorithm 34). A lane takes any polynomial, so that one item alone fills several.
  void expand_masks(const MlDsaSet& set, size_t busy) {
    size_t count = 0;
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes_[lane];
      for (size_t j = 0; j < set.l; ++j, ++count) {
        mask_jobs_[count] = mask_inputs_[count].job(attempt.mask_seed, attempt.number * set.l + j,
                                                    attempt.masks[j]);
      }
    }
    sponges_.hash(kShake256, mask_jobs_, count, packed_bytes(1, set.z_bits));
  }

  void commit(const MlDsaPlan& plan, size_t busy) {
    const MlDsaSet& set = plan.set;
    HashJob digests[kLanes64]{}, streams[kLanes64]{};
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes_[lane];
      for (size_t j = 0; j < set.l; ++j) {
        unpack_bits(attempt.masks[j], kN, set.z_bits, vector_[j]);
        subtract_from(set.gamma1, vector_[j], vector_[j]);
        scaled_spectrum(plan, vector_[j]);
      }
      for (size_t row = 0; row < set.k; ++row) {
        multiply_row(plan, attempt.key->matrix + row * set.l, vector_, set.l, attempt.low[row]);
        decompose(set, attempt.low[row], attempt.high[row]);
      }
      std::memcpy(bytes_, attempt.high, set.k * kN);
      pack_bytes(bytes_, set.k, set.high_bits, attempt.commitment.packed_high);
      digests[lane] = attempt.commitment.digest_job(set);
      streams[lane] = attempt.commitment.stream_job(set);
    }
    sponges_.hash(kShake256, digests, busy, set.commitment_bytes);
    sponges_.hash(kShake256, streams, busy, sizeof(Commitment::stream));
  }

  // Subtracts c times a small secret, and tells whether every value - centre is below `bound`.
  bool shift_stays_short(const MlDsaSet& set, const int16_t* windows, uint32_t* values,
                         uint32_t centre, uint32_t bound) {
    small_sparse_product(windows, kN, starts_, set.tau, times_c_);
    U32 faults{};
    for (size_t i = 0; i < kN; i += kLanes32) {
      const U32 shifted = load<U32>(values + i) - load_widened(times_c_ + i);
      faults |= out_of_bounds(shifted - centre, bound);
      store(values + i, shifted);
    }
    return !reveal(mask_if_any_negative(faults));
  }

  // Leaves the fields gamma1 - z in vector_. As |c * s2| <= beta, the low part of w - c * s2 passes
  // exactly when the low part of w, less c * s2, does. That test rejects most often, so it is
  // first.
  bool respond(const MlDsaSet& set, Attempt& attempt) {
    declassify(attempt.commitment.stream, sizeof(Commitment::stream));
    decode_challenge(attempt.commitment.stream, set.tau, starts_);
    const auto& windows = attempt.key->windows;
    for (size_t row = 0; row < set.k; ++row) {
      if (!shift_stays_short(set, windows[set.l + row], attempt.low[row], 0,
                             set.gamma2 - set.beta)) {
        return false;
      }
    }
    for (size_t j = 0; j < set.l; ++j) {
      unpack_bits(attempt.masks[j], kN, set.z_bits, vector_[j]);
      if (!shift_stays_short(set, windows[j], vector_[j], set.gamma1, set.gamma1 - set.beta)) {
        return false;
      }
    }
    return true;
  }

  // Leaves the hints in bytes_.
  bool find_hints(const MlDsaPlan& plan, const Attempt& attempt) {
    const MlDsaSet& set = plan.set;
    challenge_polynomial(starts_, set.tau, challenge_);
    scaled_spectrum(plan, challenge_);
    U32 faults{}, weights{};  // a byte of `weights` takes at most 128 hints
    for (size_t row = 0; row < set.k; ++row) {
      multiply_row(plan, &attempt.key->t0[row], &challenge_, 1, shifted_);
      for (size_t i = 0; i < kN; i += kLanes32) {
        const U32 shift = reduce_once(load<U32>(shifted_ + i) + kQ / 2, splat(kQ)) - kQ / 2;
        faults |= out_of_bounds(shift, set.gamma2);
        store(shifted_ + i, load<U32>(attempt.low[row] + i) + shift);
      }
      make_hints(set, shifted_, attempt.high[row], bytes_[row]);
      for (size_t i = 0; i < kN; i += kVectorBytes) weights += load<U32>(bytes_[row] + i);
    }
    const uint32_t halves = sum_of_lanes((weights & 0x00ff00ff) + (weights >> 8 & 0x00ff00ff));
    const uint32_t weight = (halves & 0xffff) + (halves >> 16);
    return !reveal(mask_if_any_negative(faults) | mask_if_below(set.omega, weight));
  }

  // sigEncode (algorithm 26), into zeros. The hints are now part of a released signature.
  void encode(const MlDsaSet& set, const Attempt& attempt) {
    uint8_t* z = attempt.out + set.commitment_bytes;
    uint8_t* list = z + packed_bytes(set.l, set.z_bits);
    std::memcpy(attempt.out, attempt.commitment.digest, set.commitment_bytes);
    pack_bits(reinterpret_cast<const uint32_t*>(vector_), set.l * kN, set.z_bits, z);
    declassify(bytes_, set.k * kN);
    for (size_t row = 0, count = 0; row < set.k; ++row) {
      for (size_t i = 0; i < kN; i += 64) {
        uint64_t bits = 0;  // each product gathers the low bits of eight bytes
        for (size_t word = 0; word < 8; ++word) {
          const uint64_t hints = load<uint64_t>(bytes_[row] + i + 8 * word);
          bits |= (hints * 0x0102040810204080 >> 56) << 8 * word;
        }
        for (; bits != 0; bits &= bits - 1) {
          list[count++] = static_cast<uint8_t>(i + __builtin_ctzll(bits));
        }
      }
      list[set.omega + row] = static_cast<uint8_t>(count);
    }
  }

  // Writes the item's record and returns true, unless it needs another attempt.
  bool conclude(const MlDsaPlan& plan, Attempt& attempt) {
    const bool accepted = respond(plan.set, attempt) && find_hints(plan, attempt);
    if (++attempt.number < layout::kMlDsaMaxAttempts && !accepted) return false;
    const size_t result_at = plan.records.out_bytes - sizeof(layout::MlDsaResult);
    std::memset(attempt.out, 0, result_at);
    if (accepted) encode(plan.set, attempt);
    store(attempt.out + result_at,
          layout::MlDsaResult{accepted ? layout::kOk : layout::kGaveUp, attempt.number, {}});
    return true;
  }

  Attempt attempts_[kLanes64];
  alignas(64) Poly vector_[kMaxL], challenge_, shifted_;
  BytePoly bytes_[kMaxK];
  int16_t times_c_[kN];
  uint32_t starts_[kMaxTau];
  Sponges sponges_;
  Attempt* lanes_[kLanes64];  // the busy ones first
  MessageDigests digests_;
  MaskSeedInput waiting_[kLanes64];
  uint8_t waiting_seeds_[kLanes64][kDigestBytes];
  NumberedSeed<kDigestBytes> mask_inputs_[kLanes64 * kMaxL];
  HashJob mask_jobs_[kLanes64 * kMaxL];
};

}  // namespace

void prepare_sign(MlDsaSignPlan& plan, const uint8_t* secret_key) {
  std::memcpy(plan.seeds, secret_key, sizeof plan.seeds);
  Scratch<KeyExpander>()->expand(plan, secret_key, plan.key);
}

void sign(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count) {
  Scratch<Signer> signer;
  if (plan.records.key_bytes == 0) return signer->run(plan, nullptr, in, out, count);
  Scratch<LaneKeys> own_keys;
  signer->run(plan, &*own_keys, in, out, count);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
