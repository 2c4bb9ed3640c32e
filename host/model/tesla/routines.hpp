// What simd/tesla_*.cpp give tesla.cpp. A plan holds all that a batch shares, ready to use.
#pragma once

#include "host/model/ntt_plan.hpp"
#include "kernels/interface/tesla_layout.hpp"

namespace pqaccel::model {

struct TeslaPlan {
  uint32_t q, q_bits, omega, d, L, B, U, z_bits;
  NttPlan ntt;
  Factors<layout::kTeslaN> ring[2];  // the spectra of a1 / n and a2 / n, in one unit's order
};

struct TeslaKeygenPlan : TeslaPlan {
  uint64_t cdt[layout::kTeslaCdtEntries];
  size_t cdt_entries;
};

struct TeslaSignPlan : TeslaPlan {
  uint8_t key_digest[32], mask_key[32];
  int16_t windows[3][3 * layout::kTeslaN];  // of s, e1 and e2
};

struct TeslaVerifyPlan : TeslaPlan {
  uint8_t key_digest[32];
  uint32_t windows[2][3 * layout::kTeslaN];  // of -t1 and -t2
};

struct TeslaRoutines {
  void (*prepare_ring)(TeslaPlan& plan, const layout::TeslaRing& ring);
  void (*prepare_sign)(TeslaSignPlan& plan, const layout::TeslaSigningKey& key);
  void (*prepare_verify)(TeslaVerifyPlan& plan, const layout::TeslaVerifyShared& key);
  void (*unpack_public_key)(const uint8_t* packed, unsigned q_bits, layout::TeslaVerifyShared& key);

  void (*keygen)(const TeslaKeygenPlan& plan, const layout::TeslaKeygenInput* in,
                 layout::TeslaKeygenOutput* out, size_t count);
  void (*sign)(const TeslaSignPlan& plan, const layout::TeslaMessage* in,
               layout::TeslaSignature* out, size_t count);
  void (*verify)(const TeslaVerifyPlan& plan, const layout::TeslaVerifyInput* in,
                 layout::StatusWord* out, size_t count);

  static const TeslaRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
