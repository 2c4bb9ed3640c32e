// The stages of one signing attempt, steps 1 to 7 in docs/ring-tesla.md. With multiply_by_ring
// between the first two, they form a pipeline that works on several attempts at once.
#pragma once

#include "kernels/arith/sparse.hpp"
#include "kernels/sampler/challenge.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// `requests` holds the key digest, the mask key and the attempt's number, then the messages. Each
// mask goes out twice: as residues for the multiplier, and as its fields y + B. Deriving the mask
// seed anew for every attempt is hidden behind the multiplier, and saves a Keccak core.
template <typename Set>
void expand_masks(Stream<Beat>& requests, Stream<Beat>& digests, Stream<Beat>& operands,
                  Stream<uint32_t>& masks, uint32_t count) {
  HashBuffer<response_beats<Set>()> hash;
  Seed key_digest;
  Seed mask_key;
  read_beats(requests, key_digest);
  read_beats(requests, mask_key);
  const uint32_t attempt = low_half(requests.read());
  PQ_LOOP(expand_masks)
  for (uint32_t item = 0; item < count; ++item) {
    Seed seed;
    Digest digest;
    digest_message<Set>(requests, key_digest, hash, seed, digest);
    write_beats(digests, digest);

    hash.store(0, domain<Set>(layout::kTeslaTagMaskSeed));
    hash.put(1, mask_key);
    hash.put(1 + kSeedBeats, seed);
    hash.put(1 + 2 * kSeedBeats, digest);
    hash.shake256(8 * (1 + 2 * kSeedBeats + kDigestBeats), kSeedBeats);
    hash.take(0, seed);

    hash.store(0, domain<Set>(layout::kTeslaTagMask, attempt));
    hash.put(1, seed);
    hash.shake256(8 * (1 + kSeedBeats), response_beats<Set>());
    BitUnpacker<2 * Set::kZBits> pairs;
    PQ_LOOP(send_operand)
    for (unsigned i = 0; i < kN / 2; ++i) {
      PQ_PIPELINE;
      operands.write(centred_pair<Set>(pairs.read(hash, 0)));
    }
    BitUnpacker<Set::kZBits> fields;
    PQ_LOOP(send_mask)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      masks.write(fields.read(hash, 0));
    }
  }
}

// Hashes the products' high parts into the commitment and its challenge, and passes them on.
template <typename Set>
void commit(Stream<Beat>& digests, Stream<Beat>& products, Stream<Beat>& committed,
            Stream<Beat>& commitments, Stream<uint16_t>& terms, uint32_t count) {
  HashBuffer<kCommitmentInputBeats> hash;
  PQ_LOOP(commit)
  for (uint32_t item = 0; item < count; ++item) {
    hash.store(0, domain<Set>(layout::kTeslaTagCommitment));
    hash.load(digests, 1, kDigestBeats);
    BitPacker<8> packer;
    PQ_LOOP(pack_high_parts)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat v = products.read();
      committed.write(v);
      packer.write(hash, kHighPartsAt, high_parts<Set>(low_half(v), high_half(v)));
    }
    hash.shake256(8 * kCommitmentInputBeats, kSeedBeats);
    hash.send(commitments, 0, kSeedBeats);
    Challenge<kN, Set::kOmega> challenge;
    challenge.encode(hash);
    PQ_LOOP(send_terms)
    for (unsigned i = 0; i < Set::kOmega; ++i) {
      PQ_PIPELINE;
      terms.write(challenge.term(i));
    }
  }
}

// Whether w = v - ec keeps its high part under any error of at most L.
template <typename Set>
PQ_INLINE bool is_well_rounded(uint32_t v, int32_t ec) {
  const uint32_t w = reduce_once(lift(static_cast<int32_t>(v) - ec, Set::kQ), Set::kQ);
  const uint32_t low = w & low_mask(Set::kD);
  return all_of(low - Set::kL < (1U << Set::kD) - 2 * Set::kL, w < Set::kQ - Set::kL);
}

// Marks a field of a response whose coefficient fails step 7.
constexpr uint32_t kRejected = 1U << layout::kTeslaMaxMaskBits;

// Reads the columns of s, e1 and e2, then writes every field z + B of every attempt: stopping
// early would tell which coefficient failed.
template <typename Set, unsigned SparseLanes>
void respond(Stream<Beat>& secrets, Stream<uint16_t>& terms, Stream<uint32_t>& masks,
             Stream<Beat>& committed, Stream<uint32_t>& responses, uint32_t count) {
  SparseMultiplier<kN, Set::kOmega, SparseLanes, 3, 16> sparse;
  sparse.load(secrets, kN);
  PQ_LOOP(respond)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(load_terms)
    for (unsigned i = 0; i < Set::kOmega; ++i) {
      PQ_PIPELINE;
      sparse.store_term(i, terms.read());
    }
    sparse.multiply(kN, Set::kOmega);
    PQ_LOOP(check_response)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      const uint32_t mask = masks.read();
      const Beat v = committed.read();
      const uint32_t field = mask + sparse.product(0, i);
      const bool accepted = all_of(mask != low_mask(Set::kZBits), is_short<Set>(field),
                                   is_well_rounded<Set>(low_half(v), sparse.product(1, i)),
                                   is_well_rounded<Set>(high_half(v), sparse.product(2, i)));
      responses.write(accepted ? field : kRejected);
    }
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
