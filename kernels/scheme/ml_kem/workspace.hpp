// The memories of ML-KEM's compact cores, and the steps that take turns on them, each at two
// coefficients a cycle. Every step is one piece of hardware, however often it is called.
#pragma once

#include "kernels/prng/compact_sponge.hpp"
#include "kernels/sampler/binomial.hpp"
#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

class Workspace {
 public:
  // Places among the beats. The secret key is first, and the public key lies within it.
  static constexpr unsigned kCiphertextBeats = layout::kMlKemLargest.ciphertext_bytes() / 8;
  static constexpr unsigned kCiphertext = layout::kMlKemLargest.dk_bytes() / 8;
  static constexpr unsigned kEncrypted = kCiphertext + kCiphertextBeats;
  static constexpr unsigned kMessage = kEncrypted + kCiphertextBeats;
  static constexpr unsigned kHalves = kMessage + kSeedBeats;   // of G's output
  static constexpr unsigned kTail = kHalves + 2 * kSeedBeats;  // what follows a seed in a hash
  static constexpr unsigned kHashed = kTail + 1;
  // FIPS 203, appendix B, lets a matrix entry stop after 280 groups of three bytes. This is 504.
  static constexpr unsigned kMaxEntryBlocks = 9;

  // The polynomial after those of the longest vector.
  static constexpr unsigned kOperand = kMaxRank + 1;

  Ram<Beat, kHashed + kMaxEntryBlocks * kShake128RateBeats + 1, Workspace> beats;

  // Hashes `bytes` bytes: the seed at `head`, and then from `rest` on.
  PQ_SHARED void hash(unsigned rate_beats, unsigned suffix, unsigned head, unsigned rest,
                      unsigned bytes, unsigned out, unsigned out_beats) {
    PQ_HLS(INLINE off);
    CompactSponge sponge;
    Port port{head, rest, out, 0};
    HashBlocks blocks;
    blocks.start(hash_job({rate_beats, suffix}, bytes, out_beats));
    unsigned ready = 0;
    PQ_LOOP(hash_turns)
    while (!blocks.ended() || ready != 0) {
      const bool permutes = !blocks.ended();
      const SpongeBlock block = blocks.next();
      sponge.turn(ready, block, permutes, port, beats);
      ready = block.out_beats;
    }
  }

  // From the hashed beats to polynomial `to`.
  PQ_SHARED void sample(unsigned eta, unsigned to) {
    PQ_HLS(INLINE off);
    PQ_LOOP(sample_pairs)
    for (unsigned i = 0, position = 0; i != kPairs; ++i, position += 4 * eta) {
      PQ_PIPELINE_OF(1, 6);
      const uint32_t coins = bits_at(kHashed, position);
      Pair pair = Pair::zero();
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const int32_t of_two = binomial_sample(coins >> (4 * j), 2);
        const int32_t of_three = binomial_sample(coins >> (6 * j), 3);
        pair.put(j, lift(eta == 2 ? of_two : of_three, kQ));
      }
      polynomials_.store(to * kPairs + i, pair.packed);
    }
  }

  // From the hashed beats to the operand. Returns whether they held enough residues.
  PQ_SHARED bool sift(unsigned blocks) {
    PQ_HLS(INLINE off);
    unsigned kept = 0;
    uint32_t even = 0;
    PQ_LOOP(sift_pairs)
    for (unsigned position = 0; position != blocks * 64 * kShake128RateBeats; position += kQBits) {
      PQ_PIPELINE_OF(1, 6);
      const uint32_t candidate = bits_at(kHashed, position) & low_mask(kQBits);
      even = kept % 2 == 0 ? candidate : even;
      polynomials_.store(kOperand * kPairs + kept / 2, Pair::Packed(even | candidate << kQBits));
      kept += all_of(candidate < kQ, kept != kN) ? 1 : 0;
    }
    return kept == kN;
  }

  // Codes of 12 bits stand for themselves. Returns whether all the results are below q.
  PQ_SHARED bool decode(unsigned from, unsigned bits, unsigned to) {
    PQ_HLS(INLINE off);
    bool reduced = true;
    PQ_LOOP(decode_pairs)
    for (unsigned i = 0, position = 0; i != kPairs; ++i, position += 2 * bits) {
      PQ_PIPELINE_OF(1, 12);
      const uint32_t codes = bits_at(from, position);
      Pair pair = Pair::zero();
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const uint32_t code = codes >> (bits * j);
        const uint32_t scaled = decompress(code, smaller(bits, kMaxCodeBits));
        pair.put(j, bits == kQBits ? code : scaled);
        reduced = all_of(reduced, pair[j] < kQ);
      }
      polynomials_.store(to * kPairs + i, pair.packed);
    }
    return reduced;
  }

  // From the first polynomials to the spectra.
  PQ_SHARED void forward(unsigned count) {
    PQ_HLS(INLINE off);
    transform<NttDirection::kForward>(polynomials_, spectra_, count);
  }

  // From the sums to the first polynomials.
  PQ_SHARED void inverse(unsigned count) {
    PQ_HLS(INLINE off);
    transform<NttDirection::kInverse>(sums_, polynomials_, count);
  }

  // Adds the operand times spectrum `column` to sum `row`, which column 0 starts.
  PQ_SHARED void multiply(unsigned row, unsigned column) {
    PQ_HLS(INLINE off);
    PQ_LOOP(multiply_pairs)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 32);
      const Pair entry{polynomials_[kOperand * kPairs + i]}, factor{spectra_[column * kPairs + i]};
      const Pair sum = row_if(column != 0, Pair{sums_[row * kPairs + i]});
      sums_.store(row * kPairs + i, add_rows(multiply_rows(entry, factor, i), sum).packed);
    }
  }

  // Spectrum `row` in 12 bits, with or without its sum.
  PQ_SHARED void encode_spectrum(unsigned row, bool adds_sum, unsigned to) {
    PQ_HLS(INLINE off);
    BitPacker<2 * kQBits> packer;
    PQ_LOOP(encode_spectrum)
    for (unsigned i = row * kPairs; i != (row + 1) * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 6);
      const Pair pair = add_rows(Pair{spectra_[i]}, row_if(adds_sum, Pair{sums_[i]}));
      packer.write(beats, to, Beat(pair.packed));
    }
  }

  // Compresses the operand plus polynomial `row`, with or without the message. With one bit, it is
  // the operand less that polynomial.
  PQ_SHARED void encode(unsigned row, bool adds_message, unsigned bits, unsigned to) {
    PQ_HLS(INLINE off);
    Seed message;
    PQ_LOOP(fetch_message)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_PIPELINE;
      message.set(i, beats[kMessage + i] & -Beat{adds_message});
    }
    RowPacker packer;
    PQ_LOOP(encode_pairs)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 16);
      const Pair operand{polynomials_[kOperand * kPairs + i]}, term{polynomials_[row * kPairs + i]};
      const Beat plaintext = message.get(2 * i / 64) >> (2 * i % 64);
      uint32_t codes = 0;
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const uint32_t sum = reduce_once(operand[j] + (bits == 1 ? kQ - term[j] : term[j]), kQ);
        codes |= compress(add_message_bit(sum, plaintext >> j), bits) << (bits * j);
      }
      Beat beat = 0;
      const bool whole = packer.step(RowBits(codes), 2 * bits, beat);
      beats.store(to, beat);
      to += whole ? 1 : 0;
    }
  }

 private:
  using Pair = Row<kQBits, 2>;
  static constexpr unsigned kPairs = kN / 2;

  struct Port {
    unsigned head, rest, out, taken;

    template <typename Beats>
    PQ_INLINE Beat read(bool wanted, Beats& memory) {
      const unsigned at = taken < kSeedBeats ? head + taken : rest + taken - kSeedBeats;
      const Beat beat = memory[wanted ? at : +kTail];
      taken += wanted ? 1 : 0;
      return beat;
    }
    template <typename Beats>
    PQ_INLINE void write(bool valid, Beat beat, Beats& memory) {
      if (valid) memory.store(out, beat);
      out += valid ? 1 : 0;
    }
  };

  PQ_INLINE uint32_t bits_at(unsigned first, unsigned position) const {
    const unsigned at = first + position / 64;
    return low_half(beat_across(beats[at], beats[at + 1], position % 64));
  }

  template <NttDirection Direction, typename From, typename To>
  static PQ_INLINE void transform(const From& from, To& to, unsigned count) {
    using Transform = Ntt<Ring, 1, Direction>;
    Transform ntt;
    const unsigned pairs = count * kPairs;
    PQ_LOOP(transform_pairs)
    for (unsigned tick = 0; tick != pairs + Transform::kLatency; ++tick) {
      PQ_PIPELINE_OF(1, Transform::kDepth);
      const Pair given{from[smaller(tick, pairs - 1)]};
      typename Transform::Values values;
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) values[j] = given[j];
      ntt.step(tick, values);
      Pair result = Pair::zero();
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) result.put(j, values[j]);
      to.store(larger(tick, Transform::kLatency) - Transform::kLatency, result.packed);
    }
  }

  Ram<Pair::Packed, (kOperand + 1) * kPairs + 1, Workspace, 1> polynomials_;  // the last is a spare
  Ram<Pair::Packed, kMaxRank * kPairs, Workspace, 2> spectra_;
  Ram<Pair::Packed, (kMaxRank + 1) * kPairs, Workspace, 3> sums_;
};

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
