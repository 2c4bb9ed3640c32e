// What simd/ring_lwe*.cpp give ring_lwe.cpp. The plan holds all that a batch shares.
#pragma once

#include "host/model/cdt_table.hpp"
#include "host/model/ntt_plan.hpp"
#include "kernels/interface/ring_lwe_layout.hpp"

namespace pqaccel::model {

struct RingLwePlan {
  uint32_t n, q, q_bits, norm_cap;
  Factor one, n_inverse;
  NttPlan ntt;

  CdtTable cdt;

  // Spectra, in the order of the records. An operation fills those that it uses.
  uint32_t a[layout::kRingLweMaxN], p[layout::kRingLweMaxN], r2[layout::kRingLweMaxN];
  uint8_t key_digest[32], rejection_key[32];
};

struct RingLweRoutines {
  // All but the digest. False if a coefficient is not below q.
  bool (*expand_public_key)(const RingLwePlan& plan, const uint8_t* bytes,
                            layout::RingLwePublicKey& key);

  void (*keygen)(const RingLwePlan& plan, const layout::RingLweSeed* in,
                 layout::RingLweKeyPair* out, size_t count);
  void (*encrypt)(const RingLwePlan& plan, const layout::RingLweMessage* in, uint8_t* out,
                  size_t count);
  void (*decrypt)(const RingLwePlan& plan, const uint8_t* in, layout::RingLweDecrypted* out,
                  size_t count);
  void (*encaps)(const RingLwePlan& plan, const layout::RingLweSeed* in,
                 layout::RingLweEncapsulation* out, size_t count);
  void (*decaps)(const RingLwePlan& plan, const layout::RingLweKemCiphertext* in,
                 layout::RingLweSeed* out, size_t count);

  static const RingLweRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
