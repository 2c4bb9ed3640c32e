// What simd/ml_dsa_*.cpp give ml_dsa.cpp. A plan holds all that a batch shares, ready to use.
#pragma once

#include "host/model/ml_dsa/sets.hpp"
#include "host/model/ntt_plan.hpp"

namespace pqaccel::model {

constexpr size_t kMlDsaMaxK = 8, kMlDsaMaxL = 7;

// Where tr is in an expanded secret key, after rho and K.
constexpr size_t kMlDsaKeyDigestAt = 64;

using MlDsaPoly = uint32_t[kMlDsaN];

// A record is `key_bytes` of key, which are 0 if the plan holds the key, and then the rest.
struct MlDsaRecords {
  size_t key_bytes, in_bytes, out_bytes;
};

struct MlDsaPlan {
  MlDsaSet set;
  MlDsaRecords records;
  const NttPlan* ntt;
  Factor scale;  // 2^32 / n, which cancels Montgomery's reduction and the inverse NTT's factor
};

// Spectra are in one unit's order.
struct alignas(64) MlDsaSigningKey {
  MlDsaPoly matrix[kMlDsaMaxK * kMlDsaMaxL];             // A, row by row
  MlDsaPoly t0[kMlDsaMaxK];                              // spectra
  int8_t windows[kMlDsaMaxL + kMlDsaMaxK][3 * kMlDsaN];  // of s1, then s2
};

struct alignas(64) MlDsaVerifyingKey {
  MlDsaPoly matrix[kMlDsaMaxK * (kMlDsaMaxL + 1)];  // each row of A, and then its -t1 * 2^d
};

struct MlDsaSignPlan : MlDsaPlan {
  MlDsaSigningKey key;
  uint8_t seeds[128];        // rho, K and tr
  bool checks_keys = false;  // see ml_dsa_sign_with_raw_keys
};

struct MlDsaVerifyPlan : MlDsaPlan {
  MlDsaVerifyingKey key;
  uint8_t key_digest[64];
};

// Any 64 bytes may be read after a key that these are given.
struct MlDsaRoutines {
  void (*prepare_sign)(MlDsaSignPlan& plan, const uint8_t* secret_key);
  // From an unchecked seed or expanded key. It writes keygen's output record to `out`, and returns
  // whether the key is sound.
  bool (*prepare_sign_checking)(MlDsaSignPlan& plan, const uint8_t* key, bool is_seed,
                                uint8_t* out);
  void (*prepare_verify)(MlDsaVerifyPlan& plan, const uint8_t* public_key);

  void (*keygen)(const MlDsaPlan& plan, const layout::MlDsaSeed* in, uint8_t* out, size_t count);
  void (*sign)(const MlDsaSignPlan& plan, const uint8_t* in, uint8_t* out, size_t count);
  void (*verify)(const MlDsaVerifyPlan& plan, const uint8_t* in, layout::StatusWord* out,
                 size_t count);

  // Writes keygen's output record for the rho, K, s1 and s2 of `secret_key`. Returns whether s1 and
  // s2 are in range.
  bool (*rebuild_keys)(const MlDsaPlan& plan, const uint8_t* secret_key, uint8_t* out);

  // Steps of the above, on one polynomial, for tests of their edges. A hint is a byte, 0 or 1.
  // decompose: w in [0, q) becomes its signed low part.
  void (*decompose)(const MlDsaSet& set, uint32_t* w, uint8_t* high);
  // make_hints: given the high part of w, and its low part plus a shift.
  void (*make_hints)(const MlDsaSet& set, const uint32_t* shifted_low, const uint8_t* high,
                     uint8_t* hints);
  void (*use_hints)(const MlDsaSet& set, const uint32_t* w, const uint8_t* hints, uint8_t* high);

  static const MlDsaRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
