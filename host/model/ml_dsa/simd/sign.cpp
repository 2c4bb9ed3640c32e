// ML-DSA signing (algorithm 7).
#include "host/model/ml_dsa/simd/signing_keys.hpp"
#include "host/model/simd/signing_lanes.hpp"
#include "host/model/simd/sparse.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

// An item in line for a lane.
struct Waiting {
  uint8_t key[kSeedBytes], coins[kSeedBytes], mu[kDigestBytes];  // hashed into mask_seed
  uint8_t mask_seed[kDigestBytes];
  MuInput mu_input;
};

using Masks = uint8_t[kMaxL][packed_bytes(1, kMaxZBits) + kUnpackSlack];

struct alignas(64) Attempt {
  Poly low[kMaxK];  // of w, and later of w - c * s2
  BytePoly high[kMaxK];
  Masks masks[2];  // this attempt's are at `current`, and the others may be the next one's
  Commitment commitment;
  Challenge challenge;
  uint8_t mask_seed[kDigestBytes];
  uint32_t number, current;
  bool has_next_masks;
  const MlDsaSigningKey* key;
  uint8_t* out;
};

class Signer {
 public:
  // `own_keys` is null if the plan holds the key.
  void run(const MlDsaSignPlan& plan, OwnKeys* own_keys, const uint8_t* in, uint8_t* out,
           size_t count) {
    const ScratchArray<Attempt> attempts(smaller(kLanes64, count));
    plan_ = &plan;
    own_keys_ = own_keys;
    in_ = in;
    out_ = out;
    attempts_ = attempts.data();
    queue_.reset();
    sign_in_lanes(*this, attempts_, count);
  }

  // The keys, mu and the masks' seed.
  void line_up(size_t first, size_t count) {
    const MlDsaSignPlan& plan = *plan_;
    const uint8_t* record = in_ + first * plan.records.in_bytes;
    const size_t key_bytes = plan.records.key_bytes;
    if (own_keys_ != nullptr) own_keys_->line_up(queue_, record, count);
    for (size_t i = 0; i < count; ++i, record += plan.records.in_bytes) {
      const uint8_t* seeds = own_keys_ != nullptr ? own_keys_->encoded(i) : plan.seeds;
      const auto& message = *reinterpret_cast<const layout::MlDsaMessage*>(record + key_bytes);
      Waiting& item = waiting_[i];
      std::memcpy(item.key, seeds + kSeedBytes, sizeof item.key);
      std::memcpy(item.coins, message.coins, sizeof item.coins);
      item.mu_input.queue_hash(queue_, seeds + kMlDsaKeyDigestAt, message, item.mu);
    }
    for (size_t i = 0; i < count; ++i) {
      Waiting& item = waiting_[i];
      queue_.wait_for(item.mu);
      queue_.hash({kShake256, item.key, offsetof(Waiting, mask_seed)}, item.mask_seed,
                  kDigestBytes);
    }
    queue_.drain();
  }

  bool start(Attempt& attempt, size_t place, size_t item) {
    std::memcpy(attempt.commitment.mu, waiting_[place].mu, kDigestBytes);
    std::memcpy(attempt.mask_seed, waiting_[place].mask_seed, kDigestBytes);
    attempt.number = attempt.current = 0;
    attempt.has_next_masks = false;
    attempt.out = out_ + item * plan_->records.out_bytes;
    attempt.key = own_keys_ != nullptr ? own_keys_->take(place, &attempt - attempts_) : &plan_->key;
    if (attempt.key == nullptr) begin_record(attempt, layout::kInvalid);
    return attempt.key != nullptr;
  }

  // Where the commitments' hashes leave most lanes idle, those expand the masks of the attempts
  // that may follow. No item is then in line, so none can take over an attempt meanwhile.
  void commit(Attempt* const* lanes, size_t busy) {
    const MlDsaSet& set = plan_->set;
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes[lane];
      if (attempt.has_next_masks) {
        attempt.current ^= 1;
      } else {
        queue_masks(attempt, 0);
      }
      attempt.has_next_masks = 4 * busy <= kLanes64;
    }
    queue_.drain();
    for (size_t lane = 0; lane < busy; ++lane) {
      find_high_parts(*plan_, *lanes[lane]);
      lanes[lane]->commitment.queue_hash(queue_, set);
    }
    for (size_t lane = 0; lane < busy; ++lane) {
      if (lanes[lane]->has_next_masks) queue_masks(*lanes[lane], 1);
    }
    for (size_t lane = 0; lane < busy; ++lane) {
      const uint8_t* digest = lanes[lane]->commitment.digest;
      queue_.wait_for(digest);
      lanes[lane]->challenge.queue_sampling(queue_, set, digest);
    }
  }

  bool conclude(Attempt& attempt) {
    queue_.wait_for(&attempt.challenge);
    starts_ = attempt.challenge.starts();
    const bool accepted = respond(plan_->set, attempt) && find_hints(*plan_, attempt);
    if (++attempt.number < layout::kMlDsaMaxAttempts && !accepted) return false;
    begin_record(attempt, accepted ? layout::kOk : layout::kGaveUp);
    if (accepted) encode(plan_->set, attempt);
    return true;
  }

 private:
  // ExpandMask (algorithm 34), for this attempt or for the one `ahead` of it.
  void queue_masks(Attempt& attempt, uint32_t ahead) {
    const MlDsaSet& set = plan_->set;
    for (size_t j = 0; j < set.l; ++j) {
      const size_t number = (attempt.number + ahead) * set.l + j;
      queue_.hash({kShake256, attempt.mask_seed, kDigestBytes, number, 2},
                  attempt.masks[attempt.current ^ ahead][j], packed_bytes(1, set.z_bits));
    }
  }

  void find_high_parts(const MlDsaPlan& plan, Attempt& attempt) {
    const MlDsaSet& set = plan.set;
    const Masks& masks = attempt.masks[attempt.current];
    for (size_t j = 0; j < set.l; ++j) {
      spectrum_of_fields(plan, masks[j], set.z_bits, set.gamma1, vector_[j]);
    }
    for (size_t row = 0; row < set.k; ++row) {
      multiply_row(plan, attempt.key->matrix + row * set.l, vector_, set.l, attempt.low[row]);
      decompose(set, attempt.low[row], attempt.high[row]);
    }
    std::memcpy(bytes_, attempt.high, set.k * kN);
    pack_bytes(bytes_, set.k, set.high_bits, attempt.commitment.packed_high);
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
    const auto& windows = attempt.key->windows;
    for (size_t row = 0; row < set.k; ++row) {
      if (!shift_stays_short(set, windows[set.l + row], attempt.low[row], 0,
                             set.gamma2 - set.beta)) {
        return false;
      }
    }
    for (size_t j = 0; j < set.l; ++j) {
      unpack_bits(attempt.masks[attempt.current][j], kN, set.z_bits, vector_[j]);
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
  Attempt* attempts_;
  const uint32_t* starts_;  // of the attempt that is being concluded
  alignas(64) Poly vector_[kMaxL], challenge_, shifted_;
  BytePoly bytes_[kMaxK];
  int8_t times_c_[2][kN];
  HashQueue queue_;
  Waiting waiting_[kLanes64];
};

}  // namespace

void sign(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count) {
  Scratch<Signer> signer;
  if (plan.records.key_bytes == 0) return signer->run(plan, nullptr, in, out, count);
  OwnKeys own_keys(plan, count);
  signer->run(plan, &own_keys, in, out, count);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
