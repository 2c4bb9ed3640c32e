// The stages of one ML-DSA signing attempt (algorithm 7). It has two products: A * y, and c times
// the column of s1, s2 and t0. `keys` is 1 if a new key precedes the attempts, else 0.
#pragma once

#include "kernels/scheme/ml_dsa/hints.hpp"
#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

constexpr unsigned secret_rows(const Set& set) { return set.l + 2 * set.k; }

using SecretColumn = Matrix<secret_rows(kLargest), 1>;
using CommitmentHash = HashBuffer<kLargest.commitment_input>;

// Reads rho, K, tr and the attempt's number, then the messages. For each it writes mu, and y both
// as operands and as fields gamma1 - y.
inline void expand_masks(Stream<Beat>& requests, Stream<Beat>& entries, Stream<Beat>& operands,
                         Stream<Beat>& masks, Stream<Beat>& digests, uint32_t k, uint32_t keys,
                         uint32_t count) {
  const Set set = set_with(k);
  HashBuffer<kSamplerBeats> hash;
  Seed rho;
  Seed mask_key;
  Digest key_digest;
  read_beats(requests, rho);
  read_beats(requests, mask_key);
  read_beats(requests, key_digest);
  const unsigned first_mask = low_half(requests.read()) * set.l;
  if (keys != 0) send_matrix(set, hash, rho, entries);
  PQ_LOOP(expand_masks)
  for (uint32_t item = 0; item < count; ++item) {
    Seed coins;
    Digest digest;  // mu, and then the masks' seed
    digest_message(requests, key_digest, hash, coins, digest);
    write_beats(digests, digest);
    hash.put(0, mask_key);
    hash.put(kSeedBeats, coins);
    hash.put(2 * kSeedBeats, digest);
    hash.shake256(8 * (2 * kSeedBeats + kDigestBeats), kDigestBeats);
    hash.take(0, digest);
    begin_run(operands, set.l, 1);
    PQ_LOOP(expand_mask)
    for (unsigned j = 0; j < set.l; ++j) {
      hash.put(0, digest);
      hash.store(kDigestBeats, first_mask + j);
      hash.shake256(8 * kDigestBeats + 2, packed_beats(1, set.z_bits));
      ResponseUnpacker y(set.z_bits);
      PQ_LOOP(send_mask)
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        const Beat fields = y.read(hash, 0);
        masks.write(fields);
        operands.write(residues_of(fields, set.gamma1));
      }
    }
    end_run(operands);
  }
}

// The matrix outlasts the stage, so that a later call needs no key.
inline void multiply_masks(MatrixA& matrix, Stream<Beat>& entries, Stream<Beat>& spectra,
                           Stream<Beat>& products, uint32_t k, uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  if (keys != 0) matrix.load(entries, set.k, 0, set.l);
  PQ_LOOP(multiply_masks)
  for (uint32_t item = 0; item < count; ++item)
    matrix.multiply_alone(set.k, set.l, spectra, products);
}

inline void multiply_challenges(SecretColumn& column, Stream<Beat>& spectra, Stream<Beat>& products,
                                uint32_t k, uint32_t keys, uint32_t count) {
  const unsigned rows = secret_rows(set_with(k));
  if (keys != 0) column.load(spectra, rows, 0, 1);
  PQ_LOOP(multiply_challenges)
  for (uint32_t item = 0; item < count; ++item) column.multiply_alone(rows, 1, spectra, products);
}

// Unpacks `polynomials` of fields offset - x, through the RAM of `hash`.
template <typename Unpacker>
PQ_INLINE void send_secrets(Stream<Beat>& packed, unsigned polynomials, unsigned bits,
                            uint32_t offset, CommitmentHash& hash, Stream<Beat>& out) {
  PQ_LOOP(send_secrets)
  for (unsigned j = 0; j < polynomials; ++j) {
    hash.load(packed, 0, packed_beats(1, bits));
    Unpacker fields(bits);
    PQ_LOOP(send_secret)
    for (unsigned i = 0; i < kPairs; ++i) {
      PQ_PIPELINE;
      out.write(residues_of(fields.read(hash, 0), offset));
    }
  }
}

// Passes w on as `committed`, and writes the commitment to its high parts, and the challenge. A new
// key's secrets go ahead of the challenges, to the same NTT.
inline void commit(Stream<Beat>& secrets, Stream<Beat>& digests, Stream<Beat>& w,
                   Stream<Beat>& committed, Stream<Beat>& commitments, Stream<Beat>& challenges,
                   uint32_t k, uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  CommitmentHash hash;
  if (keys != 0) {
    begin_run(challenges, secret_rows(set), 0);
    send_secrets<SecretUnpacker>(secrets, set.l + set.k, set.eta_bits, set.eta, hash, challenges);
    send_secrets<PairUnpacker<kT0Bits>>(secrets, set.k, kT0Bits, kT0Offset, hash, challenges);
    end_run(challenges);
  }
  PQ_LOOP(commit)
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(digests, 0, kDigestBeats);
    HighPacker high_parts(set.high_bits);
    PQ_LOOP(pack_high_parts)
    for (unsigned i = 0; i < set.k * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat pair = w.read();
      committed.write(pair);
      high_parts.write(hash, kDigestBeats,
                       join_halves(decompose(set, half_of(pair, 0)).high,
                                   decompose(set, half_of(pair, 1)).high));
    }
    hash.shake256(8 * set.commitment_input, set.commitment);
    hash.send(commitments, 0, set.commitment);
    begin_run(challenges, 1, 1);
    send_challenge(set, hash, challenges);
    end_run(challenges);
  }
}

// Takes c * s1, c * s2 and c * t0 as `shifts`. Writes the fields gamma1 - z, the map of the hints,
// and whether all three bounds held. Its time does not depend on that.
inline void respond(Stream<Beat>& masks, Stream<Beat>& committed, Stream<Beat>& shifts,
                    Stream<Beat>& responses, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  Banks<Uint<kQBits>, 2, kLargest.k * kPairs, Set> shifted;  // w - c * s2
  Ram<Beat, kLargest.hint_map, Set> hint_map;
  PQ_LOOP(respond)
  for (uint32_t item = 0; item < count; ++item) {
    unsigned faults = 0;
    PQ_LOOP(add_s1)
    for (unsigned i = 0; i < set.l * kPairs; ++i) {
      PQ_PIPELINE;
      const Beat y = masks.read();
      const Beat shift = shifts.read();
      const uint32_t first = half_of(y, 0) - centred(half_of(shift, 0));
      const uint32_t second = half_of(y, 1) - centred(half_of(shift, 1));
      faults |= is_too_long(set, first) | is_too_long(set, second);
      responses.write(join_halves(first, second));
    }
    PQ_LOOP(subtract_s2)
    for (unsigned i = 0; i < set.k * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat w = committed.read();
      const Beat shift = shifts.read();
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t r = difference(half_of(w, half), half_of(shift, half));
        faults |= reaches(decompose(set, r).low, set.gamma2 - set.beta);
        shifted.store(half, i, r);
      }
    }
    BitPacker<2> hint_bits;
    PQ_LOOP(add_t0)
    for (unsigned i = 0; i < set.k * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat shift = shifts.read();
      unsigned hints = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        faults |= reaches(centred(half_of(shift, half)), set.gamma2);
        hints |= unsigned{make_hint(set, shifted.at(half, i), half_of(shift, half))} << half;
      }
      hint_bits.write(hint_map, 0, hints);
    }
    send_range(hint_map, 0, set.hint_map, responses);
    responses.write(faults == 0);
  }
}

// sigEncode (algorithm 26). Writes each attempt's signature, and then whether it is accepted.
inline void encode(Stream<Beat>& commitments, Stream<Beat>& responses, Stream<Beat>& candidates,
                   uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  Ram<Beat, kLargest.response + kLargest.hint_list, HintEncoder, 3> packed;
  HintEncoder hints;
  PQ_LOOP(encode)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(commitments, candidates, set.commitment);
    ResponsePacker z(set.z_bits);
    PQ_LOOP(pack_response)
    for (unsigned i = 0; i < set.l * kPairs; ++i) {
      PQ_PIPELINE;
      z.write(packed, 0, responses.read());
    }
    const bool hints_fit = hints.read(set, responses);
    const bool bounds_held = responses.read() != 0;
    BitPacker<8> list;
    PQ_LOOP(pack_hints)
    for (unsigned at = 0; at < 8 * set.hint_list; ++at) {
      PQ_PIPELINE;
      list.write(packed, set.response, hints.byte(set, at));
    }
    send_range(packed, 0, set.response + set.hint_list, candidates);
    candidates.write(all_of(hints_fit, bounds_held));
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
