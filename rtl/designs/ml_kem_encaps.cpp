// An item is one encapsulation, to a key of its own. The secret selects the messages.
#include "hls_tests/support/ml_kem_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static bench::Batch encapsulations(const Run& run) {
  return bench::ml_kem_encaps_batch(ml_kem_set(run.set), bench::KemKeys::kPerItem, run.count,
                                    run.secret);
}

void write_inputs(const Run& run) {
  const bench::Batch batch = encapsulations(run);
  Beats records = beats_in(batch.shared);
  extend(records, batch.in);
  write_stream("records", records);
}

bool outputs_match_model(const Run& run) {
  return read_stream("results") == beats_in(encapsulations(run).expected());
}

}  // namespace pqaccel::rtl
