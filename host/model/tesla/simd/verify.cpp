// Ring-TESLA verification, one item per Keccak lane. Nothing here is secret.
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/packing.hpp"
#include "host/model/simd/sparse.hpp"
#include "host/model/tesla/simd/tesla.hpp"

namespace pqaccel::model::PQACCEL_UNIT::tesla {
namespace {

static_assert(sizeof(layout::TeslaSignature) >= sizeof(layout::TeslaSignature::z) + kUnpackSlack);

struct Check {
  CommitmentInput commitment_input;
  uint8_t challenge[kShake256.rate];
  uint8_t commitment[32];
  bool z_in_bounds;
};

void recompute_high_parts(const TeslaVerifyPlan& plan, const uint8_t* packed_z, Check& check) {
  alignas(64) Poly w[2];
  const FieldReader z(packed_z, plan.z_bits);
  const ZBounds z_bounds(plan);
  U32 faults{};
  for (size_t i = 0; i < kN; i += kLanes32) faults |= z_bounds.faults(z.at(i));
  check.z_in_bounds = mask_if_any_negative(faults) == 0;

  uint32_t starts[kMaxOmega];
  decode_challenge(check.challenge, plan.omega, starts);
  multiply_fields_by_ring(plan, packed_z, w);
  for (size_t which = 0; which < 2; ++which) {
    add_sparse_product<8>(plan.windows[which], kN, plan.q, starts, plan.omega, w[which]);
  }
  set_high_parts(plan, w, check.commitment_input);
}

void verify_lanes(const TeslaVerifyPlan& plan, const layout::TeslaVerifyInput* in,
                  layout::StatusWord* out, size_t count) {
  Sponges sponges;
  MessageDigests digests;
  Check checks[kLanes64];
  HashJob challenges[kLanes64], commitments[kLanes64];
  digests.clear();
  for (size_t i = 0; i < count; ++i) {
    digests.add(plan, plan.key_digest, in[i].message, checks[i].commitment_input.mu);
    challenges[i] = hash_job(in[i].signature.commitment, checks[i].challenge);
    commitments[i] = hash_job(checks[i].commitment_input, checks[i].commitment);
  }
  digests.hash(sponges);
  sponges.hash(kShake256, challenges, count, sizeof(Check::challenge));
  for (size_t i = 0; i < count; ++i) recompute_high_parts(plan, in[i].signature.z, checks[i]);
  sponges.hash(kShake256, commitments, count, sizeof(Check::commitment));
  for (size_t i = 0; i < count; ++i) {
    const bool matches = std::memcmp(checks[i].commitment, in[i].signature.commitment,
                                     sizeof(Check::commitment)) == 0;
    out[i] = {matches && checks[i].z_in_bounds ? layout::kOk : layout::kInvalid, {}};
  }
}

}  // namespace

void verify(const TeslaVerifyPlan& plan, const layout::TeslaVerifyInput* in,
            layout::StatusWord* out, size_t count) {
  for (size_t first = 0; first < count; first += kLanes64) {
    verify_lanes(plan, in + first, out + first, smaller(kLanes64, count - first));
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT::tesla
