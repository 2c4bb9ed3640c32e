// ML-DSA verification (algorithm 8). A * z - c * t1 * 2^d is one product: the matrix has
// -t1 * 2^d as its last column, and the vector has c as its last entry.
#pragma once

#include "kernels/scheme/ml_dsa/hints.hpp"
#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using RecordHash = HashBuffer<padded_beats(kLargest.public_key)>;

// The items under one key go through each NTT as one run. This many are left in that of `item`.
PQ_INLINE uint32_t left_in_run(uint32_t item, uint32_t keys, uint32_t count) {
  return item + 1 < keys ? 1 : count - item;
}

// Reads a public key. Writes -t1 * 2^d and then A, and gives tr.
PQ_INLINE void expand_public_key(const Set& set, Stream<Beat>& in, RecordHash& hash,
                                 Stream<Beat>& entries, Stream<Beat>& operands,
                                 Digest& key_digest) {
  hash.load(in, 0, padded_beats(set.public_key));
  Seed rho;
  hash.take(0, rho);
  begin_run(operands, set.k, 0);
  PairUnpacker<kT1Bits> t1;
  PQ_LOOP(send_t1)
  for (unsigned i = 0; i < set.k * kPairs; ++i) {
    PQ_PIPELINE;
    operands.write(residues_of(t1.read(hash, kSeedBeats) << kT0Bits, 0));
  }
  end_run(operands);
  hash.shake256(8 * set.public_key, kDigestBeats);
  hash.take(0, key_digest);
  send_matrix(set, hash, rho, entries);
}

// For each record, writes z and c as operands, and as its claim: mu, the commitment, the list of
// hints, and whether z is short.
inline void parse_signatures(Stream<Beat>& records, Stream<Beat>& entries, Stream<Beat>& operands,
                             Stream<Beat>& claims, uint32_t k, uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  RecordHash hash;
  Digest key_digest;
  key_digest.fill(0);
  PQ_LOOP(parse_signatures)
  for (uint32_t item = 0; item < count; ++item) {
    const uint32_t left = left_in_run(item, keys, count);
    if (item < keys) {
      expand_public_key(set, records, hash, entries, operands, key_digest);
      begin_run(operands, left * (set.l + 1), left);
    }
    Seed unused_coins;
    Digest mu;
    digest_message(records, key_digest, hash, unused_coins, mu);
    write_beats(claims, mu);
    hash.load(records, 0, set.commitment);
    hash.send(claims, 0, set.commitment);
    unsigned too_long = 0;
    PQ_LOOP(parse_response)
    for (unsigned j = 0; j < set.l; ++j) {
      hash.load(records, kLargest.commitment, packed_beats(1, set.z_bits));
      ResponseUnpacker z(set.z_bits);
      PQ_LOOP(send_response)
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        const Beat fields = z.read(hash, kLargest.commitment);
        too_long |= is_too_long(set, half_of(fields, 0)) | is_too_long(set, half_of(fields, 1));
        operands.write(residues_of(fields, set.gamma1));
      }
    }
    copy_beats(records, claims, set.hint_list);
    claims.write(too_long == 0);
    send_challenge(set, hash, operands);
    if (left == 1) end_run(operands);
  }
}

inline void multiply_by_public_key(Stream<Beat>& entries, Stream<Beat>& spectra,
                                   Stream<Beat>& products, uint32_t k, uint32_t keys,
                                   uint32_t count) {
  const Set set = set_with(k);
  Matrix<kLargest.k, kLargest.l + 1> matrix;
  PQ_LOOP(multiply_by_public_key)
  for (uint32_t item = 0; item < count; ++item) {
    const uint32_t left = left_in_run(item, keys, count);
    if (item < keys) {
      begin_run(products, left * set.k, left);
      matrix.load(spectra, set.k, set.l, 1);
      matrix.load(entries, set.k, 0, set.l);
    }
    matrix.multiply(set.k, set.l + 1, spectra, products);
    if (left == 1) end_run(products);
  }
}

// Writes a StatusWord for each claim.
inline void check_claims(Stream<Beat>& claims, Stream<Beat>& w, Stream<Beat>& verdicts, uint32_t k,
                         uint32_t count) {
  const Set set = set_with(k);
  HashBuffer<kLargest.commitment_input> hash;
  Ram<Beat, kLargest.commitment, Set> claimed;
  HintDecoder hints;
  PQ_LOOP(check_claims)
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(claims, 0, kDigestBeats);
    load_range(claims, claimed, 0, set.commitment);
    const bool canonical = hints.read(set, claims);
    const bool z_is_short = claims.read() != 0;
    HighPacker high_parts(set.high_bits);
    PQ_LOOP(use_hints)
    for (unsigned i = 0; i < set.k * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 12);
      const Beat pair = w.read();
      const unsigned hinted = hints.of_pair(i);
      high_parts.write(hash, kDigestBeats,
                       join_halves(use_hint(set, hinted % 2 != 0, half_of(pair, 0)),
                                   use_hint(set, hinted / 2 != 0, half_of(pair, 1))));
    }
    hash.shake256(8 * set.commitment_input, set.commitment);
    Beat changed = 0;
    PQ_LOOP(compare_commitments)
    for (unsigned i = 0; i < set.commitment; ++i) {
      PQ_PIPELINE;
      changed |= hash[i] ^ claimed[i];
    }
    write_status(verdicts,
                 all_of(canonical, z_is_short, changed == 0) ? layout::kOk : layout::kInvalid);
  }
}

inline void verify_items(Stream<Beat>& in, Stream<Beat>& out, uint32_t k, uint32_t keys,
                         uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> entries("entries");
  Stream<Beat, 128> claims("claims");  // of the items in flight, up to 33 beats each
  Stream<Beat, 32> operands("operands");
  Stream<Beat, 32> products("products");
  // These hold what arrives while their readers are busy with the item before.
  Stream<Beat, 1024> spectra("spectra");
  Stream<Beat, 512> w("w");
  PQ_STAGE(parse_signatures(in, entries, operands, claims, k, keys, count));
  PQ_STAGE(transform_runs<Forward>(operands, spectra, count));
  PQ_STAGE(multiply_by_public_key(entries, spectra, products, k, keys, count));
  PQ_STAGE(transform_runs<Inverse>(products, w, count));
  PQ_STAGE(check_claims(claims, w, out, k, count));
  PQ_JOIN();
}

// A key in the shared block directly precedes the first record, as if that record had brought it.
inline void verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  bool key_per_item = false;
  const uint32_t k = read_shared(in, key_per_item);
  if (count == 0 && !key_per_item) skip_beats(in, padded_beats(set_with(k).public_key));
  verify_items(in, out, k, key_per_item ? count : 1, count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
