// ML-KEM's noise (FIPS 203, algorithm 8). One stage draws its bytes, and the next makes its rows.
#pragma once

#include "kernels/sampler/binomial.hpp"
#include "kernels/scheme/ml_kem/codec.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

constexpr unsigned noise_beats(unsigned eta) { return 2 * eta * kN / 64; }

using NoiseHash = HashBuffer<noise_beats(layout::kMlKemLargest.eta1)>;

PQ_INLINE void draw_noise(NoiseHash& hash, const Seed& seed, unsigned nonce, unsigned eta,
                          Stream<Beat>& noise) {
  hash.put(0, seed);
  hash.store(kSeedBeats, nonce);
  hash.shake256(layout::kMlKemSeedBytes + 1, noise_beats(eta));
  hash.send(noise, 0, noise_beats(eta));
}

class NoiseSampler {
 public:
  // One polynomial of noise, plus the decompressed bits of `message`.
  template <unsigned Eta>
  PQ_INLINE void sample(Stream<Beat>& noise, const Seed& message, Stream<Beat>& rows) {
    load_range(noise, beats_, 0, noise_beats(Eta));
    BitUnpacker<2 * Eta * kRowWidth> unpacker;
    PQ_LOOP(sample_noise)
    for (unsigned i = 0; i < kRows; ++i) {
      PQ_PIPELINE;
      const uint32_t coins = unpacker.read(beats_, 0);
      const uint32_t bits = message.get(kRowWidth * i / 64) >> (kRowWidth * i % 64);
      Beat row = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
        const int32_t value = binomial_sample(coins >> (2 * Eta * lane), Eta);
        row |= in_lane((bits >> lane & 1) != 0 ? (kQ + 1) / 2 + value : lift(value, kQ), lane);
      }
      rows.write(row);
    }
  }

  // Polynomials of eta1, with no message.
  PQ_INLINE void sample_secrets(Stream<Beat>& noise, const Mode& mode, unsigned polynomials,
                                Stream<Beat>& rows) {
    Seed none;
    none.fill(0);
    PQ_LOOP(sample_secrets)
    for (unsigned i = 0; i < polynomials; ++i) {
      if (mode.eta1 == 2) {
        sample<2>(noise, none, rows);
      } else {
        sample<3>(noise, none, rows);
      }
    }
  }

 private:
  Ram<Beat, noise_beats(layout::kMlKemLargest.eta1), NoiseSampler> beats_;
};

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
