// An item is one ML-DSA-87 signature, and all have one key. Verification has no secret, so that
// number only picks a bit of z to spoil in the last item.
#include "kernels/scheme/ml_dsa_verify.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// A stage of the flow takes only streams and a count, so these fix the set and the number of keys.
using Set = MlDsa87;

PQ_INLINE void parse(Stream<Beat>& records, Stream<Beat>& entries, Stream<Beat>& operands,
                     Stream<Beat>& claims, uint32_t count) {
  parse_signatures<Set>(records, entries, operands, claims, 1, count);
}

PQ_INLINE void forward(Stream<Beat>& operands, Stream<Beat>& spectra, uint32_t count) {
  transform_items<Forward, Set::kK, Set::kL + 1>(operands, spectra, 1, count);
}

PQ_INLINE void multiply(Stream<Beat>& entries, Stream<Beat>& spectra, Stream<Beat>& products,
                        uint32_t count) {
  multiply_by_public_key<Set>(entries, spectra, products, 1, count);
}

PQ_INLINE void inverse(Stream<Beat>& products, Stream<Beat>& w, uint32_t count) {
  transform_items<Inverse, 0, Set::kK>(products, w, 1, count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "hls_tests/support/ml_dsa_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static bench::Batch signatures(const Run& run) {
  const MlDsaSet& set = ml_dsa_set(kernel::ml_dsa::Set::kName);
  bench::Batch batch = bench::dsa::verifying_batch(set, false, run.count);
  batch.in[batch.in.size() - set.signature_bytes / 2] ^= run.secret;
  return batch;
}

void write_inputs(const Run& run) {
  const bench::Batch batch = signatures(run);
  constexpr size_t kKeyAt = sizeof(layout::MlDsaShared);
  Beats records = beats_in({&batch.shared[kKeyAt], batch.shared.size() - kKeyAt});
  extend(records, batch.in);
  write_stream("records", records);
}

bool outputs_match_model(const Run& run) {
  return read_stream("verdicts") == beats_in(signatures(run).expected());
}

}  // namespace pqaccel::rtl
#endif
