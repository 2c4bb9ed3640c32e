// An item is one ML-DSA-87 signature, and all have one key. Verification has no secret, so that
// number only picks a bit of z to spoil in the last item.
#include "kernels/scheme/ml_dsa/verify.hpp"

#ifdef __BAMBU__
namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// A stage of the flow takes only streams and a count. These give theirs one key, and read k from a
// stream, so that the hardware is that of all three sets.

PQ_INLINE void run_parse(Stream<Beat>& level, Stream<Beat>& records, Stream<Beat>& entries,
                         Stream<Beat>& operands, Stream<Beat>& claims, uint32_t count) {
  [[clang::always_inline]] parse_signatures(records, entries, operands, claims,
                                            low_half(level.read()), 1, count);
}

PQ_INLINE void run_multiply(Stream<Beat>& level, Stream<Beat>& entries, Stream<Beat>& spectra,
                            Stream<Beat>& products, uint32_t count) {
  [[clang::always_inline]] multiply_by_public_key(entries, spectra, products,
                                                  low_half(level.read()), 1, count);
}

PQ_INLINE void run_check(Stream<Beat>& level, Stream<Beat>& claims, Stream<Beat>& w,
                         Stream<Beat>& verdicts, uint32_t count) {
  [[clang::always_inline]] check_claims(claims, w, verdicts, low_half(level.read()), count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
#else
#include "host/model/testing/ml_dsa_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static bench::Batch signatures(const Run& run) {
  const MlDsaSet& set = ml_dsa_set(MlDsa87::kName);
  bench::Batch batch = bench::dsa::verifying_batch(set, false, run.count);
  batch.in[batch.in.size() - set.signature_bytes / 2] ^= run.secret;
  return batch;
}

void write_inputs(const Run& run) {
  write_stream("level", {MlDsa87::kK});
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
