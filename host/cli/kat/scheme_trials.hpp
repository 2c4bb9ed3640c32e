// What the vectors of ML-KEM and ML-DSA ask of a scheme, whichever kind of file holds them.
#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

// A signature that does not verify is kRefused.
enum class Outcome { kRefused, kWrong, kRight };

// The host checks and expands a batch's one key, and the kernel one that comes in an item.
enum class KeyPlace { kBatch, kItem };

// One operation. The item holds its key, its inputs, its coins and the results that it should give.
struct Trial {
  Op op;
  Item item = {};
  SignatureForm form = {};

  // At most sizeof(Coins) of them.
  void set_coins(ByteView coins) { std::copy(coins.begin(), coins.end(), item.coins.begin()); }

  Outcome run(Executor& executor, const Scheme& scheme, KeyPlace place = KeyPlace::kBatch) const;
};

// Whether key generation from `seed` gives this public key and this expanded key.
Outcome generates(Executor& executor, const Scheme& scheme, ByteView seed, ByteView public_key,
                  ByteView expanded_key);

// Whether a seed or an expanded key has this public key.
Outcome has_public_key(Executor& executor, const Scheme& scheme, ByteView secret_key,
                       ByteView public_key);

}  // namespace pqaccel
