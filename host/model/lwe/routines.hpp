// What simd/lwe.cpp gives lwe.cpp. Residues are held modulo 2^16, of which q is a factor.
#pragma once

#include <cstddef>

#include "host/model/lwe/sets.hpp"

namespace pqaccel::model {

struct LwePlan {
  LweSet set;
};

struct LweEncryptPlan : LwePlan {
  alignas(64) uint16_t key[LweSet::kMaxN * (LweSet::kMaxN + layout::kLweBlockBits)];  // [A | P]
};

struct LweDecryptPlan : LwePlan {
  alignas(64) uint16_t r2[LweSet::kMaxN * layout::kLweBlockBits];
};

// Plain bytes are the records whose size depends on n.
struct LweRoutines {
  void (*prepare_encrypt)(LweEncryptPlan& plan, const uint8_t* key_record);
  void (*prepare_decrypt)(LweDecryptPlan& plan, const uint8_t* packed_r2);
  void (*expand_secret_key)(const LweSet& set, const uint8_t* seed, uint8_t* packed_r2);

  void (*keygen)(const LwePlan& plan, const layout::LweSeed* in, uint8_t* out, size_t count);
  void (*encrypt)(const LweEncryptPlan& plan, const layout::LweEncryptInput* in, uint8_t* out,
                  size_t count);
  void (*decrypt)(const LweDecryptPlan& plan, const uint8_t* in, layout::LweBlock* out,
                  size_t count);

  static const LweRoutines portable, avx2, avx512;
};

}  // namespace pqaccel::model
