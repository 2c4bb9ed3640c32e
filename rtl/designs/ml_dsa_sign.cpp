// An item is a message's first ML-DSA-87 signing attempt. The secret changes s1, s2 and t0 alone,
// so the masks and challenges stay the same.
#include "kernels/scheme/ml_dsa_attempt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// A stage of the flow takes only streams and a count, so these fix the set and the number of keys.
using Set = MlDsa87;

PQ_INLINE void expand(Stream<Beat>& requests, Stream<Beat>& entries, Stream<Beat>& operands,
                      Stream<Beat>& masks, Stream<Beat>& digests, uint32_t count) {
  expand_masks<Set>(requests, entries, operands, masks, digests, 1, count);
}

PQ_INLINE void forward_masks(Stream<Beat>& operands, Stream<Beat>& spectra, uint32_t count) {
  transform_items<Forward, 0, Set::kL>(operands, spectra, 1, count);
}

PQ_INLINE void multiply_masks(Stream<Beat>& entries, Stream<Beat>& spectra, Stream<Beat>& products,
                              uint32_t count) {
  Matrix<Set::kK, Set::kL> matrix;
  multiply_by_matrix(matrix, entries, spectra, products, 1, count);
}

PQ_INLINE void commit_to_w(Stream<Beat>& secrets, Stream<Beat>& digests, Stream<Beat>& w,
                           Stream<Beat>& committed, Stream<Beat>& commitments,
                           Stream<Beat>& challenges, uint32_t count) {
  commit<Set>(secrets, digests, w, committed, commitments, challenges, 1, count);
}

PQ_INLINE void forward_challenges(Stream<Beat>& challenges, Stream<Beat>& spectra, uint32_t count) {
  transform_items<Forward, secret_rows<Set>(), 1>(challenges, spectra, 1, count);
}

PQ_INLINE void multiply_challenges(Stream<Beat>& spectra, Stream<Beat>& products, uint32_t count) {
  Matrix<secret_rows<Set>(), 1> column;
  multiply_by_column(column, spectra, products, 1, count);
}

PQ_INLINE void inverse_shifts(Stream<Beat>& products, Stream<Beat>& shifts, uint32_t count) {
  transform_items<Inverse, 0, secret_rows<Set>()>(products, shifts, 1, count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "hls_tests/support/ml_dsa_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

constexpr size_t kSeedsBytes = 8 * kernel::ml_dsa::kKeySeedBeats;

static const MlDsaSet& signing_set() { return ml_dsa_set(kernel::ml_dsa::Set::kName); }

static bench::Aligned secret_key(uint32_t secret) {
  bench::Aligned key = bench::dsa::keys_of(signing_set(), 1 + secret).secret_key;
  std::memcpy(key.data(), bench::dsa::keys_of(signing_set()).secret_key.data(), kSeedsBytes);
  return key;
}

static bool took_one_attempt(const uint8_t* record) {
  const size_t at = layout::padded_bytes(signing_set().signature_bytes);
  return reinterpret_cast<const layout::MlDsaResult*>(record + at)->attempts == 1;
}

// Under the first key, even items are accepted and odd ones rejected.
static bench::Batch messages(const Run& run) {
  bench::Batch batch = bench::dsa::signing_batch(signing_set(), secret_key(run.secret), 0);
  for (uint64_t number = 0; batch.count < run.count; ++number) {
    const bench::Batch one = bench::dsa::signing_batch(signing_set(), secret_key(0), 1, number);
    if (took_one_attempt(one.expected().data()) == (batch.count % 2 == 0)) {
      bench::dsa::add_record(batch, {one.in});
    }
  }
  return batch;
}

void write_inputs(const Run& run) {
  const bench::Aligned key = secret_key(run.secret);
  Beats requests = beats_in({key.data(), kSeedsBytes});
  requests.push_back(0);
  extend(requests, messages(run).in);
  write_stream("requests", requests);
  write_stream("secrets", beats_in({&key[kSeedsBytes], key.size() - kSeedsBytes}));
}

bool outputs_match_model(const Run& run) {
  constexpr size_t kBeats = kernel::ml_dsa::Sizes<kernel::ml_dsa::Set>::kSignature;
  const Beats candidates = read_stream("candidates");
  if (candidates.size() != (kBeats + 1) * run.count) return false;
  const bench::Batch batch = messages(run);
  const bench::Aligned expected = batch.expected();
  for (size_t item = 0; item < run.count; ++item) {
    const uint8_t* record = &expected[item * batch.out_record_bytes];
    const uint64_t* candidate = &candidates[item * (kBeats + 1)];
    const bool accepted = candidate[kBeats] != 0;
    if (accepted != took_one_attempt(record)) return false;
    if (accepted && std::memcmp(candidate, record, 8 * kBeats) != 0) return false;
  }
  return true;
}

}  // namespace pqaccel::rtl
#endif
