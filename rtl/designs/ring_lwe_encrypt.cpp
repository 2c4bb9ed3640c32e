// An item is one raw block of ring-lwe-256. The secret selects the key, the coins and the messages.
#include "generated/ring_lwe_types.hpp"
#include "kernels/scheme/ring_lwe/encrypt.hpp"

#ifndef __BAMBU__
#include "host/model/testing/ring_lwe_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static bench::Batch messages(const Run& run) {
  return bench::RingLweBatches(ring_lwe_set(RingLwe256::kName), run.secret).encrypt(run.count);
}

void write_inputs(const Run& run) { write_stream("records", core_input(messages(run))); }

bool outputs_match_model(const Run& run) {
  return read_stream("ciphertexts") == beats_in(messages(run).expected());
}

}  // namespace pqaccel::rtl
#endif
