// An item is one block of lwe-256. The secret changes the key and the ciphertexts.
#include "generated/lwe_types.hpp"
#include "kernels/scheme/lwe/decrypt.hpp"

#ifndef __BAMBU__
#include "rtl/lwe_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch lwe_blocks(const LweSet& set, const bench::LweKeys& keys, const Run& run) {
  return bench::lwe_decrypt_batch(set, keys.packed_r2, run.count, run.secret);
}

}  // namespace pqaccel::rtl
#endif
