// An item is one block of lwe-256. The secret changes the key, the coins and the messages.
#include "generated/lwe_types.hpp"
#include "kernels/scheme/lwe/encrypt.hpp"

#ifndef __BAMBU__
#include "rtl/lwe_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch lwe_blocks(const LweSet& set, const bench::LweKeys& keys, const Run& run) {
  return bench::lwe_encrypt_batch(set, keys.key_record, run.count, run.secret);
}

}  // namespace pqaccel::rtl
#endif
