// The small form of signing and verification, to set beside the thesis's: one stage, which does one
// thing at a time on one lane-serial Keccak core and `Lanes` Comba multipliers.
#pragma once

#include "kernels/arith/sparse.hpp"
#include "kernels/prng/serial_shake.hpp"
#include "kernels/sampler/challenge.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// The hashes of an item. They share one call of Workspace::hash, and so one copy of its hardware.
enum Step : unsigned { kDigestStep, kSeedStep, kMaskStep, kCommitStep, kChallengeStep, kNoStep };

// All bytes live in one RAM, where the input of each hash is already in a row, after a beat that
// its domain stands in for.
template <typename Set, unsigned Lanes>
class Workspace {
 public:
  static constexpr unsigned kKeyDigestAt = 1, kTextAt = kKeyDigestAt + kSeedBeats;
  static constexpr unsigned kMaskKeyAt = kTextAt + kTextBeats, kCoinsAt = kMaskKeyAt + kSeedBeats;
  static constexpr unsigned kDigestAt = kCoinsAt + kSeedBeats, kHighsAt = kDigestAt + kDigestBeats;
  static constexpr unsigned kSeedAt = kHighsAt + kHighPartBeats;  // or the commitment found
  static constexpr unsigned kChallengeAt = kSeedAt + kSeedBeats;
  static constexpr unsigned kMaskAt = kChallengeAt + kShake256RateBeats;
  static constexpr unsigned kResponseAt = kMaskAt + kResponseFieldBeats;
  static constexpr unsigned kCommitmentAt = kResponseAt + kResponseFieldBeats;

  Ram<Beat, kCommitmentAt + kSeedBeats, Workspace, 0> beats;
  TwoPortRam<Beat, kN, Workspace, 1> products;  // the columns of a1 * b and a2 * b

  PQ_INLINE void load_ring(Stream<Beat>& in) {
    load_range(in, products, 0, kPairs);
    PQ_LOOP(load_ring)
    for (unsigned i = 0; i != kN; ++i) {
      PQ_PIPELINE;
      comba_.store_a(i, read_column(in, i));
    }
  }

  // Of two polynomials, in order. `products` holds the first as a record does, and `in` brings the
  // second.
  PQ_INLINE Beat read_column(Stream<Beat>& in, unsigned index) {
    const Beat first = products[index / 2], fresh = read_if(index % 2 == 0, in);
    const uint32_t kept = once_known(fresh, odd_of_second_);
    odd_of_second_ = high_half(fresh);
    return join_halves(index % 2 == 0 ? low_half(first) : high_half(first),
                       index % 2 == 0 ? low_half(fresh) : kept);
  }

  // Reads a TeslaMessage. Returns whether it holds a text, whose digest is yet to be made.
  PQ_INLINE bool load_message(Stream<Beat>& in) {
    const MessageHeader header{in.read()};
    skip_beats(in, kHeaderBeats - 1);
    // A digest lands in its place, and the rest of its field on what is yet to be computed.
    const unsigned text_at = header.is_digest() ? +kDigestAt : +kTextAt;
    PQ_LOOP(load_message)
    for (unsigned i = 0; i != kSeedBeats + kTextBeats; ++i) {
      PQ_PIPELINE;
      beats.store(i < kSeedBeats ? kCoinsAt + i : text_at + i - kSeedBeats, in.read());
    }
    text_bytes_ = header.text_bytes();
    return !header.is_digest();
  }

  PQ_INLINE void hash(unsigned step, uint32_t attempt, unsigned commitment_at) {
    const auto choose = [step](uint32_t digest, uint32_t seed, uint32_t mask, uint32_t commit,
                               uint32_t challenge) {
      const uint32_t early = step == kDigestStep ? digest : seed;
      const uint32_t late = step == kCommitStep ? commit : challenge;
      return step < kMaskStep ? early : step == kMaskStep ? mask : late;
    };
    const uint32_t tag = choose(layout::kTeslaTagMessage, layout::kTeslaTagMaskSeed,
                                layout::kTeslaTagMask, layout::kTeslaTagCommitment, 0);
    const Beat own = domain<Set>(layout::TeslaTag(tag), step == kMaskStep ? attempt : 0);
    const Beat commitment = beats[kCommitmentAt];  // the challenge's hash has no domain
    shake_.hash(
        beats, step == kChallengeStep ? commitment : own,
        choose(kKeyDigestAt, kMaskKeyAt, kSeedAt, kDigestAt, kCommitmentAt + 1) - 1,
        choose(kSeededBytes + text_bytes_, kMaskSeedInputBytes, kSeededBytes, kCommitmentInputBytes,
               8 * kSeedBeats),
        choose(kDigestAt, kSeedAt, kMaskAt, commitment_at, kChallengeAt),
        choose(kDigestBeats, kSeedBeats, response_beats<Set>(), kSeedBeats, kShake256RateBeats));
  }

  // Multiplies by the packed polynomial at `from`, and returns whether that is short.
  PQ_INLINE bool multiply(unsigned from) {
    BitUnpacker<2 * Set::kZBits> unpacker;
    bool all_short = true;
    PQ_LOOP(load_operand)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const FieldPair<Set> pair{unpacker.read(beats, from)};
      all_short = all_of(all_short, is_short<Set>(pair[0]), is_short<Set>(pair[1]));
      comba_.store_b(i, join_halves(residue_of<Set>(pair[0]), residue_of<Set>(pair[1])));
    }
    comba_.multiply(kN, CombaModulus<Set>(), products);
    return all_short;
  }

  template <typename Sparse>
  PQ_INLINE void multiply_by_challenge(Sparse& sparse) {
    Challenge<kN, Set::kOmega> challenge;
    challenge.encode(beats, kChallengeAt);
    PQ_LOOP(add_terms)
    for (unsigned i = 0; i != Set::kOmega; ++i) {
      PQ_SERIAL(1);
      typename Sparse::Terms term;
      term[0] = challenge.term(i);
      sparse.add(kN, term, 1, i == 0);
    }
  }

  // For the commitment: column `index` of v1 and v2, in order.
  PQ_INLINE void store_high_parts(unsigned index, uint32_t v1, uint32_t v2) {
    highs_ = once_known(v1 ^ v2, highs_) >> 8 | Beat{high_parts<Set>(v1, v2)} << 56;
    beats.store(kHighsAt + index / 8, highs_);
  }

 private:
  uint32_t odd_of_second_ = 0;
  Beat highs_ = 0;
  unsigned text_bytes_ = 0;
  SerialShake shake_;
  Comba<CombaModulus<Set>, kN, Lanes, 2> comba_;
};

// Packs z in full, and returns whether the attempt is accepted.
template <typename Set, typename Space, typename Sparse>
PQ_INLINE bool respond_in_place(Space& space, Sparse& sparse) {
  BitUnpacker<Set::kZBits> unpacker;
  BitPacker<Set::kZBits> packer;
  bool accepted = true;
  PQ_LOOP(respond)
  for (unsigned i = 0; i != kN; ++i) {
    PQ_PIPELINE_OF(1, 8);
    const uint32_t mask = unpacker.read(space.beats, Space::kMaskAt);
    const uint32_t field = mask + sparse.product(0, i);
    const Beat v = space.products[i];
    accepted = all_of(accepted, is_safe<Set>(mask, field, low_half(v), sparse.product(1, i),
                                             high_half(v), sparse.product(2, i)));
    packer.write(space.beats, Space::kResponseAt, field & low_mask(Set::kZBits));
  }
  return accepted;
}

template <typename Set, unsigned Lanes>
void compact_sign_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Space = Workspace<Set, Lanes>;
  Space space;
  space.load_ring(in);
  load_range(in, space.beats, Space::kKeyDigestAt, kSeedBeats);
  load_range(in, space.beats, Space::kMaskKeyAt, kSeedBeats);
  SecretRows secrets;
  secrets.load(in);
  SparseMultiplier<kN, Set::kOmega, 1, 3, 16> sparse;
  PQ_LOOP(load_secrets)
  for (unsigned i = 0; i != kN; ++i) {
    PQ_PIPELINE;
    sparse.store(i, secrets.column(i));
  }
  PQ_LOOP(sign_messages)
  for (uint32_t item = 0; item != count; ++item) {
    bool accepted = false;
    uint32_t attempts = 0;
    PQ_LOOP(sign_steps)
    for (unsigned step = space.load_message(in) ? kDigestStep : kSeedStep; step != kNoStep;) {
      space.hash(step, attempts, Space::kCommitmentAt);
      if (step == kMaskStep) {
        space.multiply(Space::kMaskAt);
        PQ_LOOP(pack_high_parts)
        for (unsigned i = 0; i != kN; ++i) {
          PQ_PIPELINE;
          const Beat v = space.products[i];
          space.store_high_parts(i, low_half(v), high_half(v));
        }
      } else if (step == kChallengeStep) {
        space.multiply_by_challenge(sparse);
        accepted = respond_in_place<Set>(space, sparse);
        ++attempts;
      }
      const bool again =
          all_of(step == kChallengeStep, !accepted, attempts != layout::kTeslaMaxAttempts);
      step = again ? +kMaskStep : step + 1;
    }
    const Beat outcome = join_halves(accepted ? layout::kOk : layout::kGaveUp, attempts);
    PQ_LOOP(write_signature)
    for (unsigned i = 0; i != beats_of<layout::TeslaSignature>(); ++i) {
      PQ_PIPELINE;
      const bool used = !all_of(i >= response_beats<Set>(), i - kResponseFieldBeats >= kSeedBeats);
      const Beat beat = space.beats[Space::kResponseAt + smaller(i, kSignatureBeats - 1)];
      out.write(all_of(accepted, used) ? beat : i == kSignatureBeats ? outcome : 0);
    }
  }
}

// az - tc mod q. |tc| <= omega * q, so the offset makes it positive.
template <typename Set>
PQ_INLINE uint32_t difference(uint32_t az, int64_t tc) {
  const FixedModulus<Set::kQ, Set::kQBits + bit_length(2 * Set::kOmega + 1)> modulus{};
  return modulus.reduce(uint64_t{Set::kQ} * Set::kOmega + az - tc);
}

template <typename Set, unsigned Lanes>
void compact_verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Space = Workspace<Set, Lanes>;
  Space space;
  space.load_ring(in);
  load_range(in, space.beats, Space::kKeyDigestAt, kSeedBeats);
  skip_beats(in, kSeedBeats);
  load_range(in, space.products, 0, kPairs);
  SparseMultiplier<kN, Set::kOmega, 1, 2, 32> sparse;
  PQ_LOOP(load_key)
  for (unsigned i = 0; i != kN; ++i) {
    PQ_PIPELINE;
    sparse.store(i, space.read_column(in, i));
  }
  PQ_LOOP(verify_signatures)
  for (uint32_t item = 0; item != count; ++item) {
    const bool has_text = space.load_message(in);
    load_range(in, space.beats, Space::kResponseAt, kSignatureBeats);
    skip_beats(in, beats_of<layout::TeslaSignature>() - kSignatureBeats);
    bool valid = space.multiply(Space::kResponseAt);
    PQ_LOOP(verify_steps)
    for (unsigned step = has_text ? kDigestStep : kChallengeStep; step != kNoStep;) {
      space.hash(step, 0, Space::kSeedAt);
      if (step == kChallengeStep) {
        space.multiply_by_challenge(sparse);
        PQ_LOOP(subtract_products)
        for (unsigned i = 0; i != kN; ++i) {
          PQ_PIPELINE_OF(1, 16);
          const Beat az = space.products[i];
          space.store_high_parts(i, difference<Set>(low_half(az), sparse.product(0, i)),
                                 difference<Set>(high_half(az), sparse.product(1, i)));
        }
      }
      step = step == kDigestStep ? kChallengeStep : step == kChallengeStep ? kCommitStep : kNoStep;
    }
    PQ_LOOP(compare_commitments)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat claimed = space.beats[Space::kCommitmentAt + i];
      valid = all_of(valid, claimed == space.beats[Space::kSeedAt + i]);
    }
    write_status(out, valid ? layout::kOk : layout::kInvalid);
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
