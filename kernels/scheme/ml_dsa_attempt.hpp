// The stages of one ML-DSA signing attempt (algorithm 7), apart from its two products: A * y, and
// c times the column of s1, s2 and t0. `keys` is 1 if a new key precedes the attempts, else 0.
#pragma once

#include "kernels/scheme/ml_dsa_linear.hpp"
#include "kernels/scheme/ml_dsa_samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

template <typename Set>
constexpr unsigned secret_rows() {
  return Set::kL + 2 * Set::kK;
}

// Reads rho, K, tr and the attempt's number, then the messages. For each it writes mu, and y both
// as operands and as its pairs of fields.
template <typename Set>
void expand_masks(Stream<Beat>& requests, Stream<Beat>& entries, Stream<Beat>& operands,
                  Stream<Beat>& masks, Stream<Beat>& digests, uint32_t keys, uint32_t count) {
  HashBuffer<kSamplerBeats> hash;
  Seed rho;
  Seed mask_key;
  Digest key_digest;
  read_beats(requests, rho);
  read_beats(requests, mask_key);
  read_beats(requests, key_digest);
  const unsigned first_mask = low_half(requests.read()) * Set::kL;
  if (keys != 0) send_matrix<Set>(hash, rho, entries);
expand_masks:
  for (uint32_t item = 0; item < count; ++item) {
    Seed coins;
    Digest digest;
    digest_message(requests, key_digest, hash, coins, digest);
    write_beats(digests, digest);
    hash.put(0, mask_key);
    hash.put(kSeedBeats, coins);
    hash.put(2 * kSeedBeats, digest);
    hash.shake256(8 * (2 * kSeedBeats + kDigestBeats), kDigestBeats);
    Digest mask_seed;
    hash.take(0, mask_seed);
  expand_mask:
    for (unsigned j = 0; j < Set::kL; ++j) {
      hash.put(0, mask_seed);
      hash[kDigestBeats] = first_mask + j;
      hash.shake256(8 * kDigestBeats + 2, packed_beats(1, Set::kZBits));
      BitUnpacker<2 * Set::kZBits> y;
    send_mask:
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        const uint64_t fields = y.read(hash, 0);
        masks.write(fields);
        operands.write(residues_of<Set::kZBits>(fields, Set::kGamma1));
      }
    }
    Forward::flush(operands);
  }
}

// Unpacks `polynomials` of fields offset - x, through the RAM of `hash`.
template <unsigned Bits, unsigned Capacity>
PQ_INLINE void send_secrets(Stream<Beat>& packed, unsigned polynomials, uint32_t offset,
                            HashBuffer<Capacity>& hash, Stream<Beat>& out) {
send_secrets:
  for (unsigned j = 0; j < polynomials; ++j) {
    hash.load(packed, 0, packed_beats(1, Bits));
    BitUnpacker<2 * Bits> fields;
  send_secret:
    for (unsigned i = 0; i < kPairs; ++i) {
      PQ_PIPELINE;
      out.write(residues_of<Bits>(fields.read(hash, 0), offset));
    }
  }
}

// Passes w on as `committed`, and writes the commitment to its high parts, and the challenge.
template <typename Set>
void commit(Stream<Beat>& secrets, Stream<Beat>& digests, Stream<Beat>& w, Stream<Beat>& committed,
            Stream<Beat>& commitments, Stream<Beat>& challenges, uint32_t keys, uint32_t count) {
  using Size = Sizes<Set>;
  HashBuffer<Size::kCommitmentInput> hash;
  if (keys != 0) {
    send_secrets<Set::kEtaBits>(secrets, Set::kL + Set::kK, Set::kEta, hash, challenges);
    send_secrets<kT0Bits>(secrets, Set::kK, kT0Offset, hash, challenges);
    Forward::flush(challenges);
  }
commit:
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(digests, 0, kDigestBeats);
    BitPacker<2 * Set::kHighBits> high_parts;
  pack_high_parts:
    for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat pair = w.read();
      committed.write(pair);
      const uint32_t first = decompose<Set>(half_of(pair, 0)).high;
      const uint32_t second = decompose<Set>(half_of(pair, 1)).high;
      high_parts.write(hash, kDigestBeats, first | second << Set::kHighBits);
    }
    hash.shake256(8 * Size::kCommitmentInput, Size::kCommitment);
    hash.send(commitments, 0, Size::kCommitment);
    send_challenge<Set>(hash, challenges);
    Forward::flush(challenges);
  }
}

// Takes c * s1, c * s2 and c * t0 as `shifts`. Writes z as pairs of fields, a bit for each hint,
// and whether all three bounds held. Its time does not depend on that.
template <typename Set>
void respond(Stream<Beat>& masks, Stream<Beat>& committed, Stream<Beat>& shifts,
             Stream<Beat>& responses, uint32_t count) {
  Banks<Uint<kQBits>, 2, Set::kK * kPairs, Set> shifted;  // w - c * s2
  Ram<Beat, Sizes<Set>::kHintMap, Set> hint_map;
respond:
  for (uint32_t item = 0; item < count; ++item) {
    unsigned faults = 0;
  add_s1:
    for (unsigned i = 0; i < Set::kL * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat y = masks.read();
      const Beat shift = shifts.read();
      Beat z = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t mask = y >> (half * Set::kZBits) & low_mask(Set::kZBits);
        const uint32_t field = mask - centred(half_of(shift, half));
        faults |= !is_short<Set>(field);
        z |= (field & low_mask(Set::kZBits)) << (half * Set::kZBits);
      }
      responses.write(z);
    }
  subtract_s2:
    for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat w = committed.read();
      const Beat shift = shifts.read();
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t r = lift(static_cast<int32_t>(half_of(w, half) - half_of(shift, half)), kQ);
        faults |= !is_below(decompose<Set>(r).low, Set::kGamma2 - Set::kBeta);
        shifted.at(half, i) = r;
      }
    }
    BitPacker<2> hint_bits;
  add_t0:
    for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat shift = shifts.read();
      unsigned hints = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        faults |= !is_below(centred(half_of(shift, half)), Set::kGamma2);
        hints |= unsigned{make_hint<Set>(shifted.at(half, i), half_of(shift, half))} << half;
      }
      hint_bits.write(hint_map, 0, hints);
    }
    send_range(hint_map, 0, Sizes<Set>::kHintMap, responses);
    responses.write(faults == 0);
  }
}

// HintBitPack (algorithm 20).
template <typename Set>
class HintList {
 public:
  // Reads a bit for each hint, and tells whether the list has room for those that are set.
  PQ_INLINE bool read(Stream<Beat>& in) {
    load_range(in, map_, 0, Sizes<Set>::kHintMap);
    weight_ = 0;
  list_hints:
    for (unsigned i = 0; i < Set::kK * kN; ++i) {
      PQ_PIPELINE;
      indices_[smaller(weight_, Set::kOmega)] = i % kN;
      weight_ += map_[i / 64] >> i % 64 & 1;
      ends_[i / kN] = weight_;
    }
    return weight_ <= Set::kOmega;
  }

  // Zero past the encoding's end.
  PQ_INLINE unsigned byte(unsigned at) const {
    const unsigned index = indices_[smaller(at, Set::kOmega)];
    const unsigned end = ends_[smaller(at - Set::kOmega, Set::kK - 1)];
    return at < Set::kOmega ? (at < weight_ ? index : 0) : at < Set::kOmega + Set::kK ? end : 0;
  }

 private:
  Ram<Beat, Sizes<Set>::kHintMap, HintList, 0> map_;
  Ram<uint8_t, Set::kOmega + 1, HintList, 1> indices_;
  Ram<uint8_t, Set::kK, HintList, 2> ends_;
  unsigned weight_ = 0;
};

// sigEncode (algorithm 26). Writes each attempt's signature, and then whether it is accepted.
template <typename Set>
void encode(Stream<Beat>& commitments, Stream<Beat>& responses, Stream<Beat>& candidates,
            uint32_t count) {
  using Size = Sizes<Set>;
  Ram<Beat, Size::kResponse + Size::kHintList, Size> packed;
  HintList<Set> hints;
encode:
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(commitments, candidates, Size::kCommitment);
    BitPacker<2 * Set::kZBits> z;
  pack_response:
    for (unsigned i = 0; i < Set::kL * kPairs; ++i) {
      PQ_PIPELINE;
      z.write(packed, 0, responses.read());
    }
    const bool hints_fit = hints.read(responses);
    const bool bounds_held = responses.read() != 0;
    BitPacker<8> list;
  pack_hints:
    for (unsigned at = 0; at < 8 * Size::kHintList; ++at) {
      PQ_PIPELINE;
      list.write(packed, Size::kResponse, hints.byte(at));
    }
    send_range(packed, 0, Size::kResponse + Size::kHintList, candidates);
    candidates.write(all_of(hints_fit, bounds_held));
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
