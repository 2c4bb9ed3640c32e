#include "host/model/tesla/simd/tesla.hpp"

#include "host/model/simd/ntt.hpp"
#include "host/model/simd/packing.hpp"
#include "host/model/simd/sparse.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::tesla {
namespace {

void prepare_ring(TeslaPlan& plan, const layout::TeslaRing& ring) {
  for (size_t which = 0; which < 2; ++which) {
    auto& spectrum = plan.ring[which];
    forward_ntt(plan.ntt, which == 0 ? ring.a1 : ring.a2, spectrum.value);
    for (size_t i = 0; i < kN; ++i) {
      const Factor factor = make_factor(uint64_t{spectrum.value[i]} * plan.ntt.n_inverse, plan.q);
      spectrum.value[i] = factor.value;
      spectrum.quotient[i] = factor.quotient;
    }
  }
}

void prepare_sign(TeslaSignPlan& plan, const layout::TeslaSigningKey& key) {
  std::memcpy(plan.key_digest, key.key_digest, sizeof plan.key_digest);
  std::memcpy(plan.mask_key, key.mask_key, sizeof plan.mask_key);
  make_windows<int16_t>(key.s, kN, 0, plan.windows[0]);
  make_windows<int16_t>(key.e1, kN, 0, plan.windows[1]);
  make_windows<int16_t>(key.e2, kN, 0, plan.windows[2]);
}

void prepare_verify(TeslaVerifyPlan& plan, const layout::TeslaVerifyShared& key) {
  std::memcpy(plan.key_digest, key.key_digest, sizeof plan.key_digest);
  for (size_t which = 0; which < 2; ++which) {
    make_windows(which == 0 ? key.t1 : key.t2, kN, plan.q, plan.windows[which]);
    for (uint32_t& value : plan.windows[which]) value = plan.q - value;
  }
}

void unpack_public_key(const uint8_t* packed, unsigned q_bits, layout::TeslaVerifyShared& key) {
  uint8_t padded[sizeof(layout::TeslaKeygenOutput::public_key) + kUnpackSlack] = {};
  const size_t half = kN * q_bits / 8;
  std::memcpy(padded, packed, 2 * half);
  unpack_bits(padded, kN, q_bits, key.t1);
  unpack_bits(padded + half, kN, q_bits, key.t2);
}

// The spectrum is in products[1].
void multiply_spectrum_by_ring(const TeslaPlan& plan, Poly (&products)[2]) {
  const U32 q = splat(plan.q);
  for (size_t i = 0; i < kN; i += kLanes32) {
    const U32 spectrum = load<U32>(products[1] + i);
    store(products[0] + i, multiply(spectrum, plan.ring[0], i, q));
    store(products[1] + i, multiply(spectrum, plan.ring[1], i, q));
  }
  inverse_ntt(plan.ntt, products[0]);
  inverse_ntt(plan.ntt, products[1]);
}

}  // namespace

void MessageDigests::add(const TeslaPlan& plan, const uint8_t* key_digest,
                         const layout::TeslaMessage& message, uint8_t* mu) {
  if (message.is_digest != 0) {
    std::memcpy(mu, message.bytes, 64);
    return;
  }
  MessageInput& input = inputs_[count_];
  input.domain = domain(plan, layout::kTeslaTagMessage);
  std::memcpy(input.key_digest, key_digest, sizeof input.key_digest);
  std::memcpy(input.bytes, message.bytes, sizeof input.bytes);
  HashJob& job = jobs_[count_++] = hash_job(input, mu);
  job.in_bytes = offsetof(MessageInput, bytes) + smaller(message.length, sizeof input.bytes);
}

void multiply_by_ring(const TeslaPlan& plan, const uint32_t* poly, Poly (&products)[2]) {
  forward_ntt(plan.ntt, poly, products[1]);
  multiply_spectrum_by_ring(plan, products);
}

void multiply_fields_by_ring(const TeslaPlan& plan, const uint8_t* packed, Poly (&products)[2]) {
  const FieldReader fields(packed, plan.z_bits);
  const bool unreduced = plan.q < kUnreducedModulusBound;
  const U32 minus_b = splat((unreduced ? kNttMargin + 1 : 1) * plan.q - plan.B);
  for (size_t i = 0; i < kN; i += kLanes32) store(products[1] + i, fields.at(i) + minus_b);
  if (unreduced) {
    unreduced_forward_ntt(plan.ntt, products[1]);
  } else {
    forward_ntt(plan.ntt, products[1], products[1]);
  }
  multiply_spectrum_by_ring(plan, products);
}

void set_high_parts(const TeslaPlan& plan, const Poly (&v)[2], CommitmentInput& input) {
  const uint32_t d = plan.d;
  input.domain = domain(plan, layout::kTeslaTagCommitment);
  for (size_t i = 0; i < kN; i += kLanes32) {
    store_bytes(input.high + i, load<U32>(v[0] + i) >> d | load<U32>(v[1] + i) >> d << 4);
  }
}

// The block runs out with probability below 2^-128; the terms left then stay at j = i.
void decode_challenge(const uint8_t (&stream)[kShake256.rate], size_t omega, uint32_t* starts) {
  const auto signs = load<uint32_t>(stream);
  uint8_t term_at[kN] = {};  // one more than the index of the term at each degree
  uint32_t degree[kMaxOmega + 1];
  size_t at = 4;
  for (uint32_t term = 1, i = kN - omega; i < kN; ++term, ++i) {
    uint32_t j = kN;
    for (; j > i; at += 2) j = at < sizeof stream ? load<uint16_t>(stream + at) % kN : i;
    term_at[i] = term_at[j];
    degree[term_at[j]] = i;
    term_at[j] = static_cast<uint8_t>(term);
    degree[term] = j;
  }
  for (size_t term = 0; term < omega; ++term) {
    starts[term] = window_start(kN, degree[term + 1], (signs >> term & 1) != 0);
  }
}

constexpr TeslaRoutines kRoutines{prepare_ring, prepare_sign, prepare_verify, unpack_public_key,
                                  keygen,       sign,         verify};

}  // namespace PQACCEL_UNIT::tesla

const TeslaRoutines TeslaRoutines::PQACCEL_UNIT = PQACCEL_UNIT::tesla::kRoutines;

}  // namespace pqaccel::model
