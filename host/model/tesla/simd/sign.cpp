// Ring-TESLA signing.
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/packing.hpp"
#include "host/model/simd/signing_lanes.hpp"
#include "host/model/simd/sparse.hpp"
#include "host/model/tesla/simd/tesla.hpp"

namespace pqaccel::model::PQACCEL_UNIT::tesla {
namespace {

struct MaskSeedInput {
  uint64_t domain;
  uint8_t mask_key[32], coins[32], mu[64];
};

struct alignas(64) Attempt {
  Poly v[2];
  uint8_t mask[sizeof(layout::TeslaSignature::z) + kUnpackSlack];
  CommitmentInput commitment_input;
  SeedInput mask_input;
  uint8_t commitment[32];
  uint8_t challenge[kShake256.rate];
  uint32_t number;
  layout::TeslaSignature* out;
};

class Signer {
 public:
  void run(const TeslaSignPlan& plan, const layout::TeslaMessage* in, layout::TeslaSignature* out,
           size_t count) {
    plan_ = &plan;
    in_ = in;
    out_ = out;
    sign_in_lanes(*this, attempts_, count);
  }

  // Steps 1 and 2.
  void line_up(size_t first, size_t count) {
    const TeslaSignPlan& plan = *plan_;
    const layout::TeslaMessage* in = in_ + first;
    HashJob jobs[kLanes64];
    digests_.clear();
    for (size_t i = 0; i < count; ++i) {
      MaskSeedInput& input = waiting_[i];
      input.domain = domain(plan, layout::kTeslaTagMaskSeed);
      std::memcpy(input.mask_key, plan.mask_key, sizeof input.mask_key);
      std::memcpy(input.coins, in[i].coins, sizeof input.coins);
      digests_.add(plan, plan.key_digest, in[i], input.mu);
      jobs[i] = hash_job(input, waiting_seeds_[i]);
    }
    digests_.hash(sponges_);
    sponges_.hash(kShake256, jobs, count, sizeof waiting_seeds_[0]);
  }

  bool start(Attempt& attempt, size_t place, size_t item) {
    std::memcpy(attempt.commitment_input.mu, waiting_[place].mu, sizeof waiting_[place].mu);
    std::memcpy(attempt.mask_input.seed, waiting_seeds_[place], sizeof waiting_seeds_[place]);
    attempt.number = 0;
    attempt.out = out_ + item;
    return true;
  }

  // Steps 3 to 5.
  void commit(Attempt* const* lanes, size_t busy) {
    const TeslaSignPlan& plan = *plan_;
    HashJob masks[kLanes64]{}, commitments[kLanes64]{}, challenges[kLanes64]{};
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes[lane];
      attempt.mask_input.domain = domain(plan, layout::kTeslaTagMask, attempt.number);
      masks[lane] = hash_job(attempt.mask_input, attempt.mask);
      commitments[lane] = hash_job(attempt.commitment_input, attempt.commitment);
      challenges[lane] = hash_job(attempt.commitment, attempt.challenge);
    }
    sponges_.hash(kShake256, masks, busy, kN * plan.z_bits / 8);
    for (size_t lane = 0; lane < busy; ++lane) {
      Attempt& attempt = *lanes[lane];
      multiply_fields_by_ring(plan, attempt.mask, attempt.v);
      set_high_parts(plan, attempt.v, attempt.commitment_input);
    }
    sponges_.hash(kShake256, commitments, busy, sizeof(Attempt::commitment));
    sponges_.hash(kShake256, challenges, busy, sizeof(Attempt::challenge));
  }

  bool conclude(Attempt& attempt) {
    const TeslaSignPlan& plan = *plan_;
    const bool rejected = reveal(respond(plan, attempt));
    if (++attempt.number < layout::kTeslaMaxAttempts && rejected) return false;
    layout::TeslaSignature& out = *attempt.out;
    std::memset(&out, 0, sizeof out);
    out.status = rejected ? layout::kGaveUp : layout::kOk;
    out.attempts = attempt.number;
    if (!rejected) {
      pack_bits(fields_, kN, plan.z_bits, out.z);
      std::memcpy(out.commitment, attempt.commitment, sizeof out.commitment);
    }
    return true;
  }

 private:
  // Steps 6 and 7: all ones to reject. Leaves z + B in fields_.
  //
  // Key generation bounds |s * c| by U, so an all-ones field puts z out of bounds. It bounds
  // |e * c| by L, so a w outside [0, q) would be rejected after reduction too.
  uint32_t respond(const TeslaSignPlan& plan, const Attempt& attempt) {
    uint32_t starts[kMaxOmega];
    declassify(attempt.challenge, sizeof attempt.challenge);
    decode_challenge(attempt.challenge, plan.omega, starts);
    for (size_t i = 0; i < 3; ++i) {
      small_sparse_product(plan.windows[i], kN, starts, plan.omega, times_c_[i]);
    }
    const FieldReader mask(attempt.mask, plan.z_bits);
    const ZBounds z_bounds(plan);
    const uint32_t margin = plan.L, low_bits = (1u << plan.d) - 1, top = plan.q - margin - 1;
    U32 faults{};
    for (size_t i = 0; i < kN; i += kLanes32) {
      const U32 z = mask.at(i) + load_widened(times_c_[0] + i);
      faults |= z_bounds.faults(z);
      PQACCEL_UNROLL
      for (size_t which = 0; which < 2; ++which) {
        const U32 w = load<U32>(attempt.v[which] + i) - load_widened(times_c_[1 + which] + i);
        faults |= w | (top - w) | (low_bits - 2 * margin - ((w - margin) & low_bits));
      }
      store(fields_ + i, z);
    }
    return mask_if_any_negative(faults);
  }

  const TeslaSignPlan* plan_;
  const layout::TeslaMessage* in_;
  layout::TeslaSignature* out_;
  Attempt attempts_[kLanes64];
  alignas(64) Poly fields_;
  alignas(64) int16_t times_c_[3][kN];
  Sponges sponges_;
  MessageDigests digests_;
  MaskSeedInput waiting_[kLanes64];
  uint8_t waiting_seeds_[kLanes64][32];
};

}  // namespace

void sign(const TeslaSignPlan& plan, const layout::TeslaMessage* in, layout::TeslaSignature* out,
          size_t count) {
  Scratch<Signer> signer;
  signer->run(plan, in, out, count);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::tesla
