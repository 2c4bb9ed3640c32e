// The steps that Ring-TESLA's operations share. docs/ring-tesla.md defines them.
#pragma once

#include "host/model/simd/keccak.hpp"
#include "host/model/tesla/routines.hpp"

namespace pqaccel::model::PQACCEL_UNIT::tesla {

constexpr size_t kN = layout::kTeslaN;
constexpr size_t kMaxOmega = 24;

using Poly = uint32_t[kN];

// The input of H(tag, index, seed).
struct SeedInput {
  uint64_t domain;
  uint8_t seed[32];
};

struct MessageInput {
  uint64_t domain;
  uint8_t key_digest[32];
  uint8_t bytes[layout::kTeslaShortMessageBytes];
};

struct CommitmentInput {
  uint64_t domain;
  uint8_t mu[64];
  uint8_t high[kN];
};

template <typename Input>
HashJob hash_job(const Input& input, void* out) {
  return {reinterpret_cast<const uint8_t*>(&input), sizeof input, static_cast<uint8_t*>(out)};
}

PQACCEL_INLINE uint64_t domain(const TeslaPlan& plan, layout::TeslaTag tag, uint32_t index = 0) {
  return layout::tesla_domain(tag, index, plan.q);
}

// Gathers up to kLanes64 messages, and hashes those that are not digests already.
class MessageDigests {
 public:
  void clear() { count_ = 0; }
  void add(const TeslaPlan& plan, const uint8_t* key_digest, const layout::TeslaMessage& message,
           uint8_t* mu);
  void hash(Sponges& sponges) { sponges.hash(kShake256, jobs_, count_, 64); }

 private:
  MessageInput inputs_[kLanes64];
  HashJob jobs_[kLanes64];
  size_t count_;
};

// products = (a1 * poly, a2 * poly), in [0, q), for poly in [0, 4q). poly may be products[1].
void multiply_by_ring(const TeslaPlan& plan, const uint32_t* poly, Poly (&products)[2]);

// The same for the polynomial whose coefficients are the packed fields, less B.
void multiply_fields_by_ring(const TeslaPlan& plan, const uint8_t* packed, Poly (&products)[2]);

void set_high_parts(const TeslaPlan& plan, const Poly (&v)[2], CommitmentInput& input);

// The challenge's terms, as the starts of their windows, from the first block of its stream.
void decode_challenge(const uint8_t (&stream)[kShake256.rate], size_t omega, uint32_t* starts);

// A copy of the bounds on z, which a loop can keep in registers.
class ZBounds {
 public:
  explicit ZBounds(const TeslaPlan& plan) : least_(plan.U), most_(2 * plan.B - plan.U) {}

  // The top bit is set in each lane whose z + B is out of bounds.
  PQACCEL_INLINE U32 faults(U32 field) const { return (field - least_) | (most_ - field); }

 private:
  uint32_t least_, most_;
};

void keygen(const TeslaKeygenPlan& plan, const layout::TeslaKeygenInput* in,
            layout::TeslaKeygenOutput* out, size_t count);
void sign(const TeslaSignPlan& plan, const layout::TeslaMessage* in, layout::TeslaSignature* out,
          size_t count);
void verify(const TeslaVerifyPlan& plan, const layout::TeslaVerifyInput* in,
            layout::StatusWord* out, size_t count);

}  // namespace pqaccel::model::PQACCEL_UNIT::tesla
