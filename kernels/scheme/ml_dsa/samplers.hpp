// ML-DSA's rejection samplers. Each hashes in its caller's HashBuffer, so a stage needs one Keccak
// core however many it uses, and squeezes as much as the bound in ml_dsa_layout.hpp.
#pragma once

#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// The beats that a HashBuffer needs for any sampler here.
constexpr unsigned kSamplerBeats = divide_up(layout::kMlDsaMaxUniformBytes, 8);

// A polynomial of the first kN accepted candidates, in a time that does not depend on them.
template <int Bits>
class SampledPolynomial {
 public:
  // An entry of A, as a spectrum (algorithms 30 and 32).
  template <unsigned Capacity>
  PQ_INLINE void sample_entry(HashBuffer<Capacity>& hash, const Seed& rho, unsigned row,
                              unsigned column) {
    hash.put(0, rho);
    hash.store(kSeedBeats, row << 8 | column);
    hash.hash(kShake128RateBeats, layout::kShakeSuffix, 8 * kSeedBeats + 2, kSamplerBeats);
    BitUnpacker<24> candidates;
    count_ = 0;
    PQ_LOOP(sample_entry)
    for (unsigned i = 0; i < layout::kMlDsaMaxUniformBytes / 3; ++i) {
      PQ_PIPELINE;
      const uint32_t value = candidates.read(hash, 0) & low_mask(kQBits);
      offer(value, value < kQ);
    }
  }

  // A polynomial of s1 or s2, as fields eta - s (algorithms 31 and 33).
  template <unsigned Capacity>
  PQ_INLINE void sample_secret(const Set& set, HashBuffer<Capacity>& hash, const Digest& seed,
                               unsigned index) {
    hash.put(0, seed);
    hash.store(kDigestBeats, index);
    hash.shake256(8 * kDigestBeats + 2, divide_up(layout::kMlDsaMaxSecretBytes, 8));
    BitUnpacker<4> candidates;
    count_ = 0;
    PQ_LOOP(sample_secret)
    for (unsigned i = 0; i < 2 * layout::kMlDsaMaxSecretBytes; ++i) {
      PQ_PIPELINE;
      const uint32_t value = candidates.read(hash, 0);
      const bool has_five_values = set.eta == 2;
      offer(has_five_values ? reduce_once(reduce_once(value, 10), 5) : value,
            value < (has_five_values ? 15 : 9));
    }
  }

  PQ_INLINE Beat pair(unsigned index) const {
    return join_halves(values_[2 * index], values_[2 * index + 1]);
  }

 private:
  PQ_INLINE void offer(uint32_t value, bool accepted) {
    values_.store(smaller(count_, kN), value);
    count_ += accepted ? 1 : 0;
  }

  Ram<Uint<Bits>, kN + 1, SampledPolynomial> values_;  // the last takes what is left over
  unsigned count_ = 0;
};

// Writes A column by column.
template <unsigned Capacity>
PQ_INLINE void send_matrix(const Set& set, HashBuffer<Capacity>& hash, const Seed& rho,
                           Stream<Beat>& entries) {
  SampledPolynomial<kQBits> entry;
  PQ_LOOP(send_columns)
  for (unsigned column = 0; column < set.l; ++column) {
    PQ_LOOP(send_column)
    for (unsigned row = 0; row < set.k; ++row) {
      entry.sample_entry(hash, rho, row, column);
      PQ_LOOP(send_entry)
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        entries.write(entry.pair(i));
      }
    }
  }
}

// SampleInBall (algorithm 29): writes c for the commitment at the start of `hash`.
template <unsigned Capacity>
PQ_INLINE void send_challenge(const Set& set, HashBuffer<Capacity>& hash, Stream<Beat>& out) {
  constexpr unsigned kPlus = 1;
  constexpr unsigned kMinus = 2;
  Ram<uint8_t, kN, HashBuffer<Capacity>, 1> c;
  hash.shake256(8 * set.commitment, divide_up(layout::kMlDsaMaxChallengeBytes, 8));
  PQ_LOOP(clear_challenge)
  for (unsigned i = 0; i < kN; ++i) {
    PQ_PIPELINE;
    c.store(i, 0);
  }
  Beat signs = hash[0];
  unsigned next = kN - set.tau;
  PQ_LOOP(shuffle_challenge)
  for (unsigned at = 8; at < layout::kMlDsaMaxChallengeBytes && next < kN; ++at) {
    PQ_SERIAL(3);
    const unsigned drawn = byte_at(hash, at);
    if (drawn > next) continue;
    c.store(next++, c[drawn]);
    c.store(drawn, signs % 2 != 0 ? kMinus : kPlus);
    signs /= 2;
  }
  PQ_LOOP(send_challenge)
  for (unsigned i = 0; i < kPairs; ++i) {
    PQ_PIPELINE;
    const uint32_t first = c[2 * i];
    const uint32_t second = c[2 * i + 1];
    out.write(join_halves(first == kMinus ? kQ - 1 : first, second == kMinus ? kQ - 1 : second));
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
