// An item is a message's first signing attempt. The secret changes s, e1 and e2 alone, so the masks
// and challenges stay the same.
#include <algorithm>

#include "kernels/scheme/tesla/attempt.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

using layout::kTeslaN;

static layout::TeslaSignShared signing_key(const Run& run) {
  const TeslaSet& set = tesla_set(run.set);
  const layout::TeslaSigningKey first = bench::key_pair(set).signing.key;
  layout::TeslaSignShared shared = bench::key_pair(set, 1 + run.secret).signing;
  std::memcpy(shared.key.key_digest, first.key_digest, sizeof first.key_digest);
  std::memcpy(shared.key.mask_key, first.mask_key, sizeof first.mask_key);
  return shared;
}

// Under the first key, even items are accepted and odd ones rejected.
static bench::Batch messages(const Run& run) {
  const TeslaSet& set = tesla_set(run.set);
  bench::Batch pool = bench::sign_batch(set, bench::key_pair(set).signing, 256);
  bench::Aligned signatures = pool.expected();
  bench::Batch batch = bench::sign_batch(set, signing_key(run), 0);
  for (uint32_t i = 0; i < pool.count && batch.count < run.count; ++i) {
    const bool accepted = bench::record_at<layout::TeslaSignature>(signatures, i).attempts == 1;
    if (accepted == (batch.count % 2 == 0)) {
      bench::append(batch.in, bench::record_at<layout::TeslaMessage>(pool.in, i));
      ++batch.count;
    }
  }
  return batch;
}

void write_inputs(const Run& run) {
  const auto [ring, key] = signing_key(run);
  Beats ring_columns;
  Beats secret_columns;
  for (unsigned i = 0; i < kTeslaN; ++i) {
    ring_columns.push_back(kernel::join_halves(ring.a1[i], ring.a2[i]));
    const int16_t column[4] = {key.s[i], key.e1[i], key.e2[i], 0};
    extend(secret_columns, bytes_of(column));
  }
  Beats requests = beats_in(bytes_of(key.key_digest));
  extend(requests, bytes_of(key.mask_key));
  requests.push_back(0);
  extend(requests, messages(run).in);
  write_stream("ring", ring_columns);
  write_stream("secrets", secret_columns);
  write_stream("requests", requests);
}

bool outputs_match_model(const Run& run) {
  const unsigned z_bits = tesla_set(run.set).z_bits;
  const Beats responses = read_stream("responses");
  const Beats commitments = read_stream("commitments");
  if (responses.size() != kTeslaN * run.count || commitments.size() != 4 * run.count) return false;
  bench::Aligned signatures = messages(run).expected();
  for (size_t item = 0; item < run.count; ++item) {
    const auto& expected = bench::record_at<layout::TeslaSignature>(signatures, item);
    const uint64_t* const fields = &responses[item * kTeslaN];
    const bool rejected = std::count(fields, fields + kTeslaN, kernel::tesla::kRejected) != 0;
    if (rejected != (expected.attempts > 1)) return false;
    if (rejected) continue;
    if (std::memcmp(&commitments[4 * item], expected.commitment, 32) != 0) return false;
    for (unsigned bit = 0; bit < kTeslaN * z_bits; ++bit) {
      if ((fields[bit / z_bits] >> bit % z_bits & 1) != (expected.z[bit / 8] >> bit % 8 & 1U))
        return false;
    }
  }
  return true;
}

}  // namespace pqaccel::rtl
