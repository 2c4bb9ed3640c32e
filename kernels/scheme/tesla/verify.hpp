// Ring-TESLA verification (docs/ring-tesla.md).
#pragma once

#include "kernels/arith/sparse.hpp"
#include "kernels/sampler/challenge.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// Sends the ring and each z to the multiplier, and all else to `claims`: the key digest and the
// columns of t1 and t2, then for each item its message, whether z is short, and its commitment.
template <typename Set>
void parse_signatures(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& operands,
                      Stream<Beat>& claims, uint32_t count) {
  RingRows rows;
  rows.load(in);
  rows.send_columns(ring);
  copy_beats(in, claims, kSeedBeats);
  skip_beats(in, kSeedBeats);
  rows.load(in);
  rows.send_columns(claims);
  PQ_LOOP(parse_signatures)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(in, claims, kMessageBeats);
    BitUnpacker<2 * Set::kZBits> pairs;
    bool all_short = true;
    PQ_LOOP(unpack_response)
    for (unsigned i = 0; i < kN / 2; ++i) {
      PQ_PIPELINE;
      const uint64_t pair = pairs.read(in);
      all_short = all_of(all_short, is_short<Set>(pair & low_mask(Set::kZBits)),
                         is_short<Set>(pair >> Set::kZBits));
      operands.write(centred_pair<Set>(pair));
    }
    claims.write(all_short ? 1 : 0);
    skip_beats(in, kResponseFieldBeats - response_beats<Set>());
    copy_beats(in, claims, kSeedBeats);
    skip_beats(in, beats_of<layout::TeslaSignature>() - kResponseFieldBeats - kSeedBeats);
  }
}

// az - tc mod q. |tc| < omega * q, so the offset makes it positive.
template <typename Set>
PQ_INLINE uint32_t difference(uint32_t az, int64_t tc) {
  const FixedModulus<Set::kQ, Set::kQBits + bit_length(2 * Set::kOmega + 1)> modulus{};
  return modulus.reduce(uint64_t{Set::kQ} * Set::kOmega + az - tc);
}

// Subtracts t * c from the products, hashes the high parts, and writes a StatusWord.
template <typename Set, unsigned SparseLanes>
void check_claims(Stream<Beat>& claims, Stream<Beat>& products, Stream<Beat>& out, uint32_t count) {
  HashBuffer<kCommitmentInputBeats> hash;
  SparseMultiplier<kN, Set::kOmega, SparseLanes, 2, 32> sparse;
  Seed key_digest;
  read_beats(claims, key_digest);
  sparse.load(claims, kN);
  PQ_LOOP(check_claims)
  for (uint32_t item = 0; item < count; ++item) {
    Seed unused_coins;
    Digest digest;
    digest_message<Set>(claims, key_digest, hash, unused_coins, digest);
    bool valid = claims.read() != 0;
    Seed commitment;
    read_beats(claims, commitment);

    hash.put(0, commitment);
    Challenge<kN, Set::kOmega> challenge;
    challenge.encode(hash);
    PQ_LOOP(store_terms)
    for (unsigned i = 0; i < Set::kOmega; ++i) {
      PQ_PIPELINE;
      sparse.store_term(i, challenge.term(i));
    }

    hash.store(0, domain<Set>(layout::kTeslaTagCommitment));
    hash.put(1, digest);
    sparse.multiply(kN, Set::kOmega);
    BitPacker<8> packer;
    PQ_LOOP(pack_high_parts)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat az = products.read();
      const uint32_t w1 = difference<Set>(low_half(az), sparse.product(0, i));
      const uint32_t w2 = difference<Set>(high_half(az), sparse.product(1, i));
      packer.write(hash, kHighPartsAt, high_parts<Set>(w1, w2));
    }
    hash.shake256(8 * kCommitmentInputBeats, kSeedBeats);
    PQ_LOOP(compare_commitments)
    for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_PIPELINE;
      valid &= hash[i] == commitment.get(i);
    }
    write_status(out, valid ? layout::kOk : layout::kInvalid);
  }
}

template <typename Set, unsigned Lanes>
void verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> ring("ring");
  Stream<Beat, kN / 2> operands("operands");
  Stream<Beat, 4 * kMessageBeats> claims("claims");
  Stream<Beat, kN> products("products");
  PQ_STAGE(parse_signatures<Set>(in, ring, operands, claims, count));
  PQ_STAGE(multiply_by_ring<Set, Lanes>(ring, operands, products, count));
  PQ_STAGE(check_claims<Set, sparse_lanes(Set::kOmega, Lanes)>(claims, products, out, count));
  PQ_JOIN();
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
