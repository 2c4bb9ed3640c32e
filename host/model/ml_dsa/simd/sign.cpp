// ML-DSA signing (algorithm 7).
#include "host/model/ml_dsa/simd/signing_keys.hpp"
#include "host/model/simd/signing_lanes.hpp"
#include "host/model/simd/sparse.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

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

class Signer {
 public:
  // `own_keys` is null if the plan holds the key.
  void run(const MlDsaSignPlan& plan, OwnKeys* own_keys, const uint8_t* in, uint8_t* out,
           size_t count) {
    plan_ = &plan;
    own_keys_ = own_keys;
    in_ = in;
    out_ = out;
    sign_in_lanes(*this, attempts_, count);
  }

  // The keys, mu and the masks' seed.
  void line_up(size_t first, size_t count) {
    const MlDsaSignPlan& plan = *plan_;
    const uint8_t* record = in_ + first * plan.records.in_bytes;
    const size_t key_bytes = plan.records.key_bytes;
    if (own_keys_ != nullptr) own_keys_->line_up(plan, record, count);
    HashJob jobs[kLanes64];
    digests_.clear();
    for (size_t i = 0; i < count; ++i, record += plan.records.in_bytes) {
      const uint8_t* seeds = own_keys_ != nullptr ? own_keys_->encoded(i) : plan.seeds;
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

  bool start(Attempt& attempt, size_t place, size_t item) {
    std::memcpy(attempt.commitment.mu, waiting_[place].mu, kDigestBytes);
    std::memcpy(attempt.mask_seed, waiting_seeds_[place], kDigestBytes);
    attempt.number = 0;
    attempt.out = out_ + item * plan_->records.out_bytes;
    attempt.key = own_keys_ != nullptr ? own_keys_->take(place, &attempt - attempts_) : &plan_->key;
    if (attempt.key == nullptr) begin_record(attempt, layout::kInvalid);
    return attempt.key != nullptr;
  }

  void commit(Attempt* const* lanes, size_t busy) {
    const MlDsaPlan& plan = *plan_;
    const MlDsaSet& set = plan.set;
    expand_masks(set, lanes, busy);
    HashJob digests[kLanes64]{}, streams[kLanes64]{};
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes[lane];
      for (size_t j = 0; j < set.l; ++j) {
        spectrum_of_fields(plan, attempt.masks[j], set.z_bits, set.gamma1, vector_[j]);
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

  bool conclude(Attempt& attempt) {
    const bool accepted = respond(plan_->set, attempt) && find_hints(*plan_, attempt);
    if (++attempt.number < layout::kMlDsaMaxAttempts && !accepted) return false;
    begin_record(attempt, accepted ? layout::kOk : layout::kGaveUp);
    if (accepted) encode(plan_->set, attempt);
    return true;
  }

 private:
  // ExpandMask (algorithm 34). A lane takes any polynomial, so that one item alone fills several.
  void expand_masks(const MlDsaSet& set, Attempt* const* lanes, size_t busy) {
    size_t count = 0;
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes[lane];
      for (size_t j = 0; j < set.l; ++j, ++count) {
        mask_jobs_[count] = mask_inputs_[count].job(attempt.mask_seed, attempt.number * set.l + j,
                                                    attempt.masks[j]);
      }
    }
    sponges_.hash(kShake256, mask_jobs_, count, packed_bytes(1, set.z_bits));
  }

  // Subtracts c times a small secret, and tells whether every value - centre is below `bound`. Half
  // of c's terms give at most beta / 2 + eta, which fits a byte.
  bool shift_stays_short(const MlDsaSet& set, const int8_t* windows, uint32_t* values,
                         uint32_t centre, uint32_t bound) {
    const size_t half = set.tau / 2;
    small_sparse_product(windows, kN, starts_, half, times_c_[0]);
    small_sparse_product(windows, kN, starts_ + half, set.tau - half, times_c_[1]);
    U32 faults{};
    for (size_t i = 0; i < kN; i += kLanes32) {
      const U32 shifted =
          load<U32>(values + i) - load_widened(times_c_[0] + i) - load_widened(times_c_[1] + i);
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
    challenge_spectrum(plan, starts_, challenge_);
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

  // Writes all of the item's record, with zeros for its signature.
  void begin_record(const Attempt& attempt, uint32_t status) const {
    const size_t result_at = plan_->records.out_bytes - sizeof(layout::MlDsaResult);
    std::memset(attempt.out, 0, result_at);
    store(attempt.out + result_at, layout::MlDsaResult{status, attempt.number, {}});
  }

  const MlDsaSignPlan* plan_;
  OwnKeys* own_keys_;
  const uint8_t* in_;
  uint8_t* out_;
  Attempt attempts_[kLanes64];
  alignas(64) Poly vector_[kMaxL], challenge_, shifted_;
  BytePoly bytes_[kMaxK];
  int8_t times_c_[2][kN];
  uint32_t starts_[kMaxTau];
  Sponges sponges_;
  MessageDigests digests_;
  MaskSeedInput waiting_[kLanes64];
  uint8_t waiting_seeds_[kLanes64][kDigestBytes];
  NumberedSeed<kDigestBytes> mask_inputs_[kLanes64 * kMaxL];
  HashJob mask_jobs_[kLanes64 * kMaxL];
};

}  // namespace

void sign(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count) {
  Scratch<Signer> signer;
  if (plan.records.key_bytes == 0) return signer->run(plan, nullptr, in, out, count);
  Scratch<OwnKeys> own_keys;
  own_keys->reset();
  signer->run(plan, &*own_keys, in, out, count);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
