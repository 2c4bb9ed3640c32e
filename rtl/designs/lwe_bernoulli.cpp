// An item is one block of lwe-256 with Bernoulli noise. The coins decide which trials are rejected,
// so the secret changes only the key and the messages.
#include "generated/lwe_types.hpp"
#include "kernels/scheme/lwe/bernoulli.hpp"
#include "kernels/scheme/lwe/encrypt.hpp"

#ifndef __BAMBU__
#include "hls_tests/scheme/lwe/bernoulli.hpp"
#include "rtl/lwe_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch lwe_blocks(const LweSet& set, const bench::LweKeys& keys, const Run& run) {
  bench::Batch batch = bench::lwe_bernoulli_batch(set, keys.key_record, run.count);
  for (uint32_t item = 0; item < run.count; ++item) {
    for (uint8_t& byte : bench::record_at<layout::LweEncryptInput>(batch.in, item).message) {
      byte ^= 0x55 * run.secret;
    }
  }
  return batch;
}

}  // namespace pqaccel::rtl
#endif
