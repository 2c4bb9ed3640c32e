// The datapath of ML-KEM's compact cores: a few memories, and the steps that take turns on them,
// each at two coefficients a cycle. kernels/scheme/ml_kem/compact.hpp says which steps to take.
#pragma once

#include "kernels/prng/compact_sponge.hpp"
#include "kernels/sampler/binomial.hpp"
#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// Places among the beats. The secret key is first, and the public key lies within it.
constexpr unsigned kCiphertextBeats = layout::kMlKemLargest.ciphertext_bytes() / 8;
constexpr unsigned kCiphertextAt = layout::kMlKemLargest.dk_bytes() / 8;
constexpr unsigned kEncryptedAt = kCiphertextAt + kCiphertextBeats;
constexpr unsigned kMessageAt = kEncryptedAt + kCiphertextBeats;
constexpr unsigned kHalvesAt = kMessageAt + kSeedBeats;   // of G's output
constexpr unsigned kTailAt = kHalvesAt + 2 * kSeedBeats;  // a hash's `detail`
constexpr unsigned kHashedAt = kTailAt + 1;
// FIPS 203, appendix B, lets a matrix entry stop after 280 groups of three bytes. This is 504.
constexpr unsigned kMaxEntryBeats = 9 * kShake128RateBeats;
constexpr unsigned kWorkspaceBeats = kHashedAt + kMaxEntryBeats;

// Beside the beats there are inputs, spectra and sums, which are all polynomials. Once the inputs
// are transformed, the first of them serves as the operand.
enum class Action : unsigned {
  kEnd,
  kLoad,      // the `count` beats that follow the step go to `to`
  kLoadKey,   // the same, and the key is valid until a check fails
  kHash,      // the hash_job that follows the step, of the seed at `from` and then from `second` on
  kExpand,    // the same, and the operand is sifted from as much output as it needs
  kSample,    // input `to` from the hashed beats, with eta `count`
  kDecode,    // input `to` from codes of `count` bits at `from`; if `detail`, checks the modulus
  kForward,   // `count` spectra from as many inputs
  kInverse,   // the sums' `count` polynomials take the place of the spectra
  kMultiply,  // adds the operand times spectrum `second` to sum `to`, which column 0 starts
  kEncodeSpectrum,  // spectrum `second` to `to`; if `detail`, with its sum
  // The operand plus polynomial `second`, and plus the message if `from` is its place, goes to `to`
  // in `count` bits. With one bit, it is the operand less that polynomial.
  kEncode,
  kCompare,  // `count` beats at `from` and `second`: of the key if `detail`, or else the ciphertext
  kSend,     // `second` beats at `from`, padded to `count`
  kSendResult,  // with the secret at `from`, or at `second` if the ciphertexts differ
};

struct Step {
  Action action;
  unsigned from, second, to, count, detail;

  static constexpr unsigned kFieldBits = 10;
  static_assert(kWorkspaceBeats <= 1U << kFieldBits, "a field holds any place");
  using Fields = Row<kFieldBits, 6>;

  static PQ_INLINE Step of(Beat beat) {
    const Fields x{Fields::Packed(beat)};
    return {static_cast<Action>(x[0] % 16), x[1], x[2], x[3], x[4], x[5]};
  }

  PQ_INLINE Beat beat() const {
    Fields x = Fields::zero();
    x.put(0, static_cast<unsigned>(action));
    x.put(1, from);
    x.put(2, second);
    x.put(3, to);
    x.put(4, count);
    x.put(5, detail);
    return x.packed;
  }
};

class Workspace {
 public:
  // This is the only call of each step, so each is one piece of hardware.
  template <bool Generates>
  PQ_INLINE void take(Step step, Stream<Beat>& steps, Stream<Beat>& out) {
    const Action action = step.action;
    if (action <= Action::kLoadKey) {
      load_range(steps, beats_, step.to, step.count);
      valid_ = !all_of(!valid_, action == Action::kLoad);
    } else if (action <= Action::kExpand) {
      hash_or_expand(step, steps.read());
    } else if (action == Action::kSample) {
      sample(step.count, step.to);
    } else if (action == Action::kForward) {
      transform<NttDirection::kForward>(inputs_, step.count);
    } else if (action == Action::kMultiply) {
      multiply(step.to, step.second);
    } else if (action == Action::kSend) {
      send(step, out);
    } else if (Generates) {
      encode_spectrum(step);
    } else if (action == Action::kDecode) {
      decode(step);
    } else if (action == Action::kInverse) {
      transform<NttDirection::kInverse>(sums_, step.count);
    } else if (action == Action::kEncode) {
      encode(step);
    } else if (action == Action::kCompare) {
      compare(step);
    } else {
      send_result(accepted_ ? step.from : step.second, out);
    }
  }

 private:
  using Pair = Row<kQBits, 2>;
  using Beats = TwoPortRam<Beat, kWorkspaceBeats, Workspace>;
  static constexpr unsigned kPairs = kN / 2;

  struct Port {
    unsigned head, rest, out, taken;

    PQ_INLINE Beat read(bool wanted, Beats& beats) {
      const unsigned at = taken < kSeedBeats ? head + taken : rest + taken - kSeedBeats;
      const Beat beat = beats[wanted ? at : kTailAt];
      taken += wanted ? 1 : 0;
      return beat;
    }
    PQ_INLINE void write(bool valid, Beat beat, Beats& beats) {
      beats.store_if(valid, out, beat);
      out += valid ? 1 : 0;
    }
  };

  // Fields of up to 32 bits, from one read of the beats each. The bits above a field are undefined.
  struct FieldReader {
    unsigned position;
    Beat start;  // the beat in which the field starts

    PQ_INLINE uint32_t read(const Beats& beats, unsigned bits) {
      const Beat end = beats[(position + bits - 1) / 64];
      const unsigned offset = position % 64;
      start = offset + bits > 64 ? start : end;
      position += bits;
      return low_half(beat_across(start, end, offset));
    }
  };

  PQ_INLINE void hash_or_expand(Step step, Beat job) {
    beats_.store(kTailAt, step.detail);
    PQ_LOOP(hash_attempts)
    for (bool done = false; !done; job += hash_job({0, 0}, 0, kShake128RateBeats)) {
      hash(job, Port{step.from, step.second, step.to, 0});
      const unsigned hashed = high_half(job) % 256;
      done = step.action == Action::kHash || sift(hashed) || hashed == kMaxEntryBeats;
    }
  }

  PQ_INLINE void hash(Beat job, Port port) {
    CompactSponge sponge;
    HashBlocks blocks;
    blocks.start(job);
    unsigned ready = 0;
    PQ_LOOP(hash_turns)
    while (!blocks.ended() || ready != 0) {
      const bool permutes = !blocks.ended();
      const SpongeBlock block = blocks.next();
      sponge.turn(ready, block, permutes, port, beats_);
      ready = block.out_beats;
    }
  }

  // Returns whether the `hashed` beats held enough residues.
  PQ_INLINE bool sift(unsigned hashed) {
    FieldReader candidates{64 * kHashedAt, 0};
    unsigned kept = 0;
    uint32_t even = 0;
    PQ_LOOP(sift_pairs)
    while (candidates.position != 64 * (kHashedAt + hashed)) {
      PQ_PIPELINE_OF(1, 6);
      const uint32_t candidate = candidates.read(beats_, kQBits) & low_mask(kQBits);
      kept = once_known(candidate, kept);
      even = kept % 2 == 0 ? candidate : even;
      // Once all are kept, this spoils only the second input.
      inputs_.store(kept / 2, Pair::Packed(even | candidate << kQBits));
      kept += all_of(candidate < kQ, kept != kN) ? 1 : 0;
    }
    return kept == kN;
  }

  PQ_INLINE void sample(unsigned eta, unsigned to) {
    FieldReader fields{64 * kHashedAt, 0};
    PQ_LOOP(sample_pairs)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 6);
      const uint32_t coins = fields.read(beats_, eta == 2 ? 8 : 12);
      Pair pair = Pair::zero();
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const int32_t of_two = binomial_sample(coins >> (4 * j), 2);
        const int32_t of_three = binomial_sample(coins >> (6 * j), 3);
        pair.put(j, lift(eta == 2 ? of_two : of_three, kQ));
      }
      inputs_.store(to * kPairs + i, pair.packed);
    }
  }

  // Codes of 12 bits stand for themselves.
  PQ_INLINE void decode(Step step) {
    const unsigned bits = step.count % 16;
    FieldReader fields{64 * step.from, 0};
    unsigned too_large = 0;
    PQ_LOOP(decode_pairs)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 12);
      const uint32_t codes = fields.read(beats_, 2 * bits);
      Pair pair = Pair::zero();
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const uint32_t code = codes >> (bits * j);
        const uint32_t scaled = decompress(code, smaller(bits, kMaxCodeBits));
        pair.put(j, bits == kQBits ? code : scaled);
      }
      too_large |= unsigned{!all_of(pair[0] < kQ, pair[1] < kQ)};
      inputs_.store(step.to * kPairs + i, pair.packed);
    }
    valid_ = all_of(valid_, (too_large & step.detail) == 0);
  }

  template <NttDirection Direction, typename From>
  PQ_INLINE void transform(const From& from, unsigned count) {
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
      spectra_.store(larger(tick, Transform::kLatency) - Transform::kLatency, result.packed);
    }
  }

  PQ_INLINE void multiply(unsigned row, unsigned column) {
    PQ_LOOP(multiply_pairs)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 32);
      const Pair entry{inputs_[i]}, factor{spectra_[column * kPairs + i]};
      const Pair sum = row_if(column != 0, Pair{sums_[row * kPairs + i]});
      sums_.store(row * kPairs + i, add_rows(multiply_rows(entry, factor, i), sum).packed);
    }
  }

  PQ_INLINE void encode_spectrum(Step step) {
    BitPacker<2 * kQBits> packer;
    PQ_LOOP(encode_spectrum)
    for (unsigned i = step.second * kPairs; i != (step.second + 1) * kPairs; ++i) {
      PQ_PIPELINE_OF(1, 6);
      const Pair pair = add_rows(Pair{spectra_[i]}, row_if(step.detail != 0, Pair{sums_[i]}));
      packer.write(beats_, step.to, Beat(pair.packed));
    }
  }

  PQ_INLINE void encode(Step step) {
    const unsigned bits = step.count % 16;
    RowPacker packer;
    PQ_LOOP(encode_pairs)
    for (unsigned i = 0, to = step.to; i != kPairs; ++i) {
      PQ_PIPELINE_OF(1, 16);
      const Pair operand{inputs_[i]}, term{spectra_[step.second * kPairs + i]};
      const Beat message = beats_[step.from + 2 * i / 64] >> (2 * i % 64);
      const Beat plaintext = message & -Beat{step.from == kMessageAt};
      uint32_t codes = 0;
      PQ_UNROLLED for (unsigned j = 0; j < 2; ++j) {
        const uint32_t sum = reduce_once(operand[j] + (bits == 1 ? kQ - term[j] : term[j]), kQ);
        codes |= compress(add_message_bit(sum, plaintext >> j), bits) << (bits * j);
      }
      Beat beat = 0;
      const bool whole = packer.step(RowBits(codes), 2 * bits, beat);
      beats_.store(to, beat);
      to += whole ? 1 : 0;
    }
  }

  PQ_INLINE void compare(Step step) {
    unsigned differs = 0;
    PQ_LOOP(compare_ranges)
    for (unsigned i = 0; i != step.count; ++i) {
      PQ_PIPELINE_OF(2, 4);
      differs |= unsigned{beats_[step.from + i] != beats_[step.second + i]};
    }
    valid_ = all_of(valid_, (differs & step.detail) == 0);
    accepted_ = differs == 0;
  }

  // With a key that is not valid, it sends only zeros.
  PQ_INLINE void send(Step step, Stream<Beat>& out) const {
    PQ_LOOP(send_beats)
    for (unsigned i = 0; i != step.count; ++i) {
      PQ_PIPELINE;
      out.write(beats_[step.from + i] & -Beat{all_of(valid_, i < step.second)});
    }
  }

  PQ_INLINE void send_result(unsigned secret, Stream<Beat>& out) const {
    PQ_LOOP(send_result)
    for (unsigned i = 0; i != beats_of<layout::MlKemResult>(); ++i) {
      PQ_PIPELINE;
      out.write(result_beat(i, beats_[secret + i], valid_));
    }
  }

  bool valid_ = true, accepted_ = true;
  Beats beats_;
  TwoPortRam<Pair::Packed, kMaxRank * kPairs, Workspace, 1> inputs_;
  TwoPortRam<Pair::Packed, (kMaxRank + 1) * kPairs, Workspace, 2> spectra_;
  TwoPortRam<Pair::Packed, (kMaxRank + 1) * kPairs, Workspace, 3> sums_;
};

// A stage. Key generation needs fewer kinds of step than the other two operations.
template <bool Generates>
void take_steps(Stream<Beat>& steps, Stream<Beat>& out) {
  Workspace work;
  PQ_LOOP(take_steps)
  while (true) {
    const Step step = Step::of(steps.read());
    if (step.action == Action::kEnd) break;
    work.take<Generates>(step, steps, out);
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
