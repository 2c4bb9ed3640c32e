// ML-DSA verification (algorithm 8). A * z - c * t1 * 2^d is one product: the matrix has
// -t1 * 2^d as its last column, and the vector has c as its last entry.
#pragma once

#include "kernels/scheme/ml_dsa_linear.hpp"
#include "kernels/scheme/ml_dsa_samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// Reads a public key. Writes -t1 * 2^d and then A, and gives tr.
template <typename Set, unsigned Capacity>
PQ_INLINE void expand_public_key(Stream<Beat>& in, HashBuffer<Capacity>& hash,
                                 Stream<Beat>& entries, Stream<Beat>& operands,
                                 Digest& key_digest) {
  hash.load(in, 0, padded_beats(Set::kPublicKeyBytes));
  Seed rho;
  hash.take(0, rho);
  BitUnpacker<2 * kT1Bits> t1;
send_t1:
  for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
    PQ_PIPELINE;
    const uint64_t fields = t1.read(hash, kSeedBeats);
    const uint64_t scaled = (fields & low_mask(kT1Bits)) | fields >> kT1Bits << kQBits;
    operands.write(residues_of<kQBits>(scaled << kT0Bits, 0));
  }
  Forward::flush(operands);
  hash.shake256(Set::kPublicKeyBytes, kDigestBeats);
  hash.take(0, key_digest);
  send_matrix<Set>(hash, rho, entries);
}

// A stage. For each record it writes z and c as operands, and as its claim: mu, the commitment, the
// list of hints, and whether z is short.
template <typename Set>
void parse_signatures(Stream<Beat>& records, Stream<Beat>& entries, Stream<Beat>& operands,
                      Stream<Beat>& claims, uint32_t keys, uint32_t count) {
  using Size = Sizes<Set>;
  HashBuffer<padded_beats(Set::kPublicKeyBytes)> hash;
  Digest key_digest;
  key_digest.fill(0);
parse_signatures:
  for (uint32_t item = 0; item < count; ++item) {
    if (item < keys) expand_public_key<Set>(records, hash, entries, operands, key_digest);
    Seed unused_coins;
    Digest mu;
    digest_message(records, key_digest, hash, unused_coins, mu);
    write_beats(claims, mu);
    hash.load(records, 0, Size::kCommitment);
    hash.send(claims, 0, Size::kCommitment);
    unsigned too_long = 0;
  parse_response:
    for (unsigned j = 0; j < Set::kL; ++j) {
      hash.load(records, Size::kCommitment, packed_beats(1, Set::kZBits));
      BitUnpacker<2 * Set::kZBits> z;
    send_response:
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        const uint64_t fields = z.read(hash, Size::kCommitment);
        too_long |= !all_of(is_short<Set>(fields & low_mask(Set::kZBits)),
                            is_short<Set>(fields >> Set::kZBits));
        operands.write(residues_of<Set::kZBits>(fields, Set::kGamma1));
      }
    }
    copy_beats(records, claims, Size::kHintList);
    claims.write(too_long == 0);
    send_challenge<Set>(hash, operands);
    Forward::flush(operands);
  }
}

// A stage.
template <typename Set>
void multiply_by_public_key(Stream<Beat>& entries, Stream<Beat>& spectra, Stream<Beat>& products,
                            uint32_t keys, uint32_t count) {
  Matrix<Set::kK, Set::kL + 1> matrix;
multiply_by_public_key:
  for (uint32_t item = 0; item < count; ++item) {
    if (item < keys) {
      matrix.load(spectra, Set::kL, 1);
      matrix.load(entries, 0, Set::kL);
    }
    matrix.multiply(spectra, products);
  }
}

template <typename Set>
class Hints {
 public:
  // HintBitUnpack (algorithm 21): false for any encoding but the one that signing gives.
  PQ_INLINE bool read(Stream<Beat>& in) {
    load_range(in, list_, 0, Sizes<Set>::kHintList);
  clear_hints:
    for (unsigned i = 0; i < Sizes<Set>::kHintMap; ++i) {
      PQ_PIPELINE;
      map_[i] = 0;
    }
    bool canonical = true;
    unsigned at = 0;
  hint_rows:
    for (unsigned row = 0; row < Set::kK; ++row) {
      const unsigned end = byte_at(list_, Set::kOmega + row);
      canonical = all_of(canonical, end >= at, end <= Set::kOmega);
    mark_hints:
      for (unsigned least = 0; at < smaller(end, Set::kOmega); ++at) {
        PQ_HLS(PIPELINE off);
        const unsigned index = byte_at(list_, at);
        canonical = all_of(canonical, index >= least);
        least = index + 1;
        map_[(row * kN + index) / 64] |= Beat{1} << index % 64;
      }
    }
  check_padding:
    for (; at < Set::kOmega; ++at) {
      PQ_PIPELINE;
      canonical = all_of(canonical, byte_at(list_, at) == 0);
    }
    return canonical;
  }

  // The two hints of a pair, the first in bit 0.
  PQ_INLINE unsigned of_pair(unsigned index) const {
    return map_[index / 32] >> 2 * (index % 32) & 3;
  }

 private:
  Ram<Beat, Sizes<Set>::kHintList, Hints, 0> list_;
  Ram<Beat, Sizes<Set>::kHintMap, Hints, 1> map_;
};

// A stage. Writes a StatusWord for each claim.
template <typename Set>
void check_claims(Stream<Beat>& claims, Stream<Beat>& approximations, Stream<Beat>& verdicts,
                  uint32_t count) {
  using Size = Sizes<Set>;
  HashBuffer<Size::kCommitmentInput> hash;
  Hints<Set> hints;
check_claims:
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(claims, 0, kDigestBeats);
    Registers<Beat, Size::kCommitment> claimed;
    read_beats(claims, claimed);
    const bool canonical = hints.read(claims);
    const bool z_is_short = claims.read() != 0;
    BitPacker<2 * Set::kHighBits> high_parts;
  use_hints:
    for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat pair = approximations.read();
      const unsigned hinted = hints.of_pair(i);
      const uint32_t first = use_hint<Set>(hinted % 2 != 0, half_of(pair, 0));
      const uint32_t second = use_hint<Set>(hinted / 2 != 0, half_of(pair, 1));
      high_parts.write(hash, kDigestBeats, first | second << Set::kHighBits);
    }
    hash.shake256(8 * Size::kCommitmentInput, Size::kCommitment);
    Beat difference = 0;
  compare_commitments:
    for (unsigned i = 0; i < Size::kCommitment; ++i) {
      PQ_PIPELINE;
      difference |= hash[i] ^ claimed.get(i);
    }
    verdicts.write(all_of(canonical, z_is_short, difference == 0) ? layout::kOk : layout::kInvalid);
    write_zeros(verdicts, beats_of<layout::StatusWord>() - 1);
  }
}

template <typename Set>
void verify_items(Stream<Beat>& in, Stream<Beat>& out, uint32_t keys, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> entries("entries");
  Stream<Beat, 128> claims("claims");  // of the items in flight, about 30 beats each
  // A stage that loads and then sends keeps its neighbours busy through these.
  Stream<Beat, 32> operands("operands");
  Stream<Beat, 1024> spectra("spectra");
  Stream<Beat, 32> products("products");
  Stream<Beat, 512> approximations("approximations");
  PQ_STAGE(parse_signatures<Set>(in, entries, operands, claims, keys, count));
  PQ_STAGE(transform_items<Forward, Set::kK, Set::kL + 1>(operands, spectra, keys, count));
  PQ_STAGE(multiply_by_public_key<Set>(entries, spectra, products, keys, count));
  PQ_STAGE(transform_items<Inverse, 0, Set::kK>(products, approximations, keys, count));
  PQ_STAGE(check_claims<Set>(claims, approximations, out, count));
  PQ_JOIN();
}

// A key in the shared block directly precedes the first record, as if that record had brought it.
template <typename Set>
void verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  const bool key_per_item = read_key_per_item(in);
  if (count == 0 && !key_per_item) skip_beats(in, padded_beats(Set::kPublicKeyBytes));
  verify_items<Set>(in, out, key_per_item ? count : 1, count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
