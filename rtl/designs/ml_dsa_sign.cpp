// An item is a message's first ML-DSA-87 signing attempt. The secret changes s1, s2 and t0 alone,
// so the masks and challenges stay the same.
#include "kernels/scheme/ml_dsa/attempt.hpp"

#ifdef __BAMBU__
namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// A stage of the flow takes only streams and a count. These give theirs one key, and read k from a
// stream, so that the hardware is that of all three sets.

PQ_INLINE void run_expand(Stream<Beat>& level, Stream<Beat>& requests, Stream<Beat>& entries,
                          Stream<Beat>& operands, Stream<Beat>& masks, Stream<Beat>& digests,
                          uint32_t count) {
  [[clang::always_inline]] expand_masks(requests, entries, operands, masks, digests,
                                        low_half(level.read()), 1, count);
}

PQ_INLINE void run_multiply_masks(Stream<Beat>& level, Stream<Beat>& entries, Stream<Beat>& spectra,
                                  Stream<Beat>& products, uint32_t count) {
  MatrixA matrix;
  [[clang::always_inline]] multiply_masks(matrix, entries, spectra, products,
                                          low_half(level.read()), 1, count);
}

PQ_INLINE void run_commit(Stream<Beat>& level, Stream<Beat>& secrets, Stream<Beat>& digests,
                          Stream<Beat>& w, Stream<Beat>& committed, Stream<Beat>& commitments,
                          Stream<Beat>& challenges, uint32_t count) {
  [[clang::always_inline]] commit(secrets, digests, w, committed, commitments, challenges,
                                  low_half(level.read()), 1, count);
}

PQ_INLINE void run_multiply_challenges(Stream<Beat>& level, Stream<Beat>& spectra,
                                       Stream<Beat>& products, uint32_t count) {
  SecretColumn column;
  [[clang::always_inline]] multiply_challenges(column, spectra, products, low_half(level.read()), 1,
                                               count);
}

PQ_INLINE void run_respond(Stream<Beat>& level, Stream<Beat>& masks, Stream<Beat>& committed,
                           Stream<Beat>& shifts, Stream<Beat>& responses, uint32_t count) {
  [[clang::always_inline]] respond(masks, committed, shifts, responses, low_half(level.read()),
                                   count);
}

PQ_INLINE void run_encode(Stream<Beat>& level, Stream<Beat>& commitments, Stream<Beat>& responses,
                          Stream<Beat>& candidates, uint32_t count) {
  [[clang::always_inline]] encode(commitments, responses, candidates, low_half(level.read()),
                                  count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
#else
#include "host/model/testing/ml_dsa_batches.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

constexpr size_t kSeedsBytes = 8 * kernel::ml_dsa::kKeySeedBeats;

static const MlDsaSet& signing_set() { return ml_dsa_set(MlDsa87::kName); }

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
  write_stream("level", {MlDsa87::kK});
  const bench::Aligned key = secret_key(run.secret);
  Beats requests = beats_in({key.data(), kSeedsBytes});
  requests.push_back(0);
  extend(requests, messages(run).in);
  write_stream("requests", requests);
  write_stream("secrets", beats_in({&key[kSeedsBytes], key.size() - kSeedsBytes}));
}

bool outputs_match_model(const Run& run) {
  constexpr size_t kBeats = kernel::ml_dsa::kLargest.signature;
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
