// An item is one encapsulation, to a key of its own. The secret selects the messages.
#include "host/model/testing/ml_kem_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static bench::Batch encapsulations(const Run& run) {
  return bench::ml_kem_encaps_batch(ml_kem_set(run.set), bench::KemKeys::kPerItem, run.count,
                                    run.secret);
}

void write_inputs(const Run& run) { write_stream("records", core_input(encapsulations(run))); }

bool outputs_match_model(const Run& run) {
  return read_stream("results") == beats_in(encapsulations(run).expected());
}

}  // namespace pqaccel::rtl
