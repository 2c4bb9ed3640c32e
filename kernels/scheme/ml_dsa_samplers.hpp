// ML-DSA's rejection samplers. Each hashes in its caller's HashBuffer, so a stage needs one Keccak
// core however many it uses, and squeezes as much as the bound in ml_dsa_layout.hpp.
#pragma once

#include "kernels/scheme/ml_dsa_common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// The beats that a HashBuffer needs for any sampler here.
constexpr unsigned kSamplerBeats = divide_up(layout::kMlDsaMaxUniformBytes, 8);

// Keeps the first kN accepted candidates of `Bits` bits in `bytes` bytes. `trial` turns a candidate
// into a coefficient, and tells whether it is accepted.
template <unsigned Bits, typename Hash, typename Polynomial, typename Trial>
PQ_INLINE void keep_accepted(const Hash& hash, unsigned bytes, Polynomial& kept, Trial trial) {
  BitUnpacker<Bits> candidates;
  unsigned count = 0;
keep_accepted:
  for (unsigned i = 0; i < 8 * bytes / Bits; ++i) {
    PQ_PIPELINE;
    uint32_t value = candidates.read(hash, 0);
    const bool accepted = trial(value);
    if (count < kN) kept[count] = value;
    count += accepted ? 1 : 0;
  }
}

// An entry of A, as a spectrum (algorithms 30 and 32).
class MatrixEntry {
 public:
  template <unsigned Capacity>
  PQ_INLINE void sample(HashBuffer<Capacity>& hash, const Seed& rho, unsigned row,
                        unsigned column) {
    hash.put(0, rho);
    hash[kSeedBeats] = row << 8 | column;
    hash.hash(kShake128RateBeats, layout::kShakeSuffix, 8 * kSeedBeats + 2, kSamplerBeats);
    keep_accepted<24>(hash, layout::kMlDsaMaxUniformBytes, residues_, Trial());
  }

  PQ_INLINE Beat pair(unsigned index) const {
    return join_halves(residues_[2 * index], residues_[2 * index + 1]);
  }

 private:
  struct Trial {
    PQ_INLINE bool operator()(uint32_t& value) const {
      value &= low_mask(kQBits);
      return value < kQ;
    }
  };

  Ram<Uint<kQBits>, kN, MatrixEntry> residues_;
};

// Writes A column by column.
template <typename Set, unsigned Capacity>
PQ_INLINE void send_matrix(HashBuffer<Capacity>& hash, const Seed& rho, Stream<Beat>& entries) {
  MatrixEntry entry;
send_matrix:
  for (unsigned index = 0; index < Set::kK * Set::kL; ++index) {
    entry.sample(hash, rho, index % Set::kK, index / Set::kK);
  send_entry:
    for (unsigned i = 0; i < kPairs; ++i) {
      PQ_PIPELINE;
      entries.write(entry.pair(i));
    }
  }
}

// A polynomial of s1 or s2 (algorithms 31 and 33), in a time that does not depend on the seed.
template <typename Set>
class SecretPolynomial {
 public:
  template <unsigned Capacity>
  PQ_INLINE void sample(HashBuffer<Capacity>& hash, const Digest& seed, unsigned index) {
    hash.put(0, seed);
    hash[kDigestBeats] = index;
    hash.shake256(8 * kDigestBeats + 2, divide_up(layout::kMlDsaMaxSecretBytes, 8));
    keep_accepted<4>(hash, layout::kMlDsaMaxSecretBytes, fields_, Trial());
  }

  // eta - s[index].
  PQ_INLINE uint32_t field(unsigned index) const { return fields_[index]; }

 private:
  struct Trial {
    PQ_INLINE bool operator()(uint32_t& value) const {
      constexpr uint32_t kValues = 2 * Set::kEta + 1;
      const bool accepted = value < 16 / kValues * kValues;
      value = reduce_once(reduce_once(value, 2 * kValues), kValues);
      return accepted;
    }
  };

  Ram<Uint<4>, kN, SecretPolynomial> fields_;
};

// SampleInBall (algorithm 29): writes c for the commitment at the start of `hash`.
template <typename Set, unsigned Capacity>
PQ_INLINE void send_challenge(HashBuffer<Capacity>& hash, Stream<Beat>& out) {
  constexpr unsigned kPlus = 1;
  constexpr unsigned kMinus = 2;
  Ram<Uint<2>, kN, HashBuffer<Capacity>, 1> c;
  hash.shake256(Set::kCommitmentBytes, divide_up(layout::kMlDsaMaxChallengeBytes, 8));
clear_challenge:
  for (unsigned i = 0; i < kN; ++i) {
    PQ_PIPELINE;
    c[i] = 0;
  }
  Beat signs = hash[0];
  unsigned next = kN - Set::kTau;
shuffle_challenge:
  for (unsigned at = 8; at < layout::kMlDsaMaxChallengeBytes && next < kN; ++at) {
    PQ_HLS(PIPELINE off);
    const unsigned drawn = byte_at(hash, at);
    if (drawn > next) continue;
    c[next++] = c[drawn];
    c[drawn] = signs % 2 != 0 ? kMinus : kPlus;
    signs /= 2;
  }
send_challenge:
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
