// Ring-LWE's noise, which sets the pace of encryption: a coefficient takes 64 bits of SHAKE256.
#pragma once

#include "kernels/sampler/constant_cdt.hpp"
#include "kernels/scheme/ring_lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

PQ_INLINE bool is_sampling_round(unsigned round) { return round - 1 < kShake256RateBeats; }

// A Keccak core that never rests: each block is copied aside in round 0 of the permutation that
// makes the next, and sampled in rounds 1 to 17.
template <typename Set>
class NoiseLane {
 public:
  template <unsigned Beats>
  PQ_INLINE void start(Beat domain_beat, const Registers<Beat, Beats>& seed) {
    start_shake256(state_, domain_beat, seed);
    block_.fill(0);
    signs_.fill(0);
    latest_ = 0;
  }

  // One round. `word` is the position in the stream, which is below zero, wrapped, in the first
  // permutation. Returns the two latest coefficients, a signed byte each.
  PQ_INLINE uint32_t step(unsigned round, uint64_t round_constant, unsigned word) {
    const Beat uniform = block_.get(is_sampling_round(round) ? round - 1 : 0);
    const unsigned degree = (word - kBitBeats<Set>) % Set::kN;
    const bool negative = (signs_.get(degree / 64) >> degree % 64) % 2 != 0;
    const uint32_t magnitude = constant_cdt_magnitude<Set>(uniform);
    const uint32_t sample = (negative ? -magnitude : magnitude) & 255;
    const uint32_t pair = latest_ | sample << 8;
    latest_ = is_sampling_round(round) ? sample : latest_;
    PQ_UNROLLED for (unsigned i = 0; i < kBitBeats<Set>; ++i) {
      signs_[i] = word == 0 ? block_[i] : signs_[i];
    }
    PQ_UNROLLED for (unsigned i = 0; i < kShake256RateBeats; ++i) {
      block_[i] = round == 0 ? state_[i] : block_[i];
    }
    keccak_round(state_, round_constant);
    return pair;
  }

 private:
  KeccakState state_;
  Registers<Beat, kShake256RateBeats> block_;
  Registers<Beat, kBitBeats<Set>> signs_;
  uint32_t latest_;
};

// A stage. For each seed of `SeedBeats` beats, draws e1, e2 and e3 of `Blocks` blocks, `Lanes`
// polynomials at a time. A beat of `samples` has 16 bits of each lane: a row of signed bytes.
template <typename Set, unsigned Lanes, layout::RingLweTag Tag, unsigned SeedBeats, unsigned Blocks>
void draw_noise(Stream<Beat>& seeds, Stream<Beat>& samples, uint32_t count) {
  static_assert(Lanes == 1 || Lanes == 3, "the lanes divide a block's three polynomials");
  constexpr unsigned kWords = kBitBeats<Set> + Set::kN;
  constexpr unsigned kPermutations = divide_up(kWords, kShake256RateBeats);
  constexpr unsigned kCycles =
      kPermutations * kKeccakRounds + 1 + kWords - (kPermutations - 1) * kShake256RateBeats;
  PQ_LOOP(noise_items)
  for (uint32_t item = 0; item < count; ++item) {
    Registers<Beat, SeedBeats> seed;
    read_beats(seeds, seed);
    PQ_LOOP(noise_polynomials)
    for (unsigned first = 0; first < 3 * Blocks; first += Lanes) {
      Registers<NoiseLane<Set>, Lanes> lanes;
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        PQ_HLS(UNROLL);
        lanes[lane].start(domain<Set>(Tag, first + lane), seed);
      }
      unsigned round = 0;
      uint8_t lfsr = 1;
      unsigned word = -kShake256RateBeats;
      PQ_LOOP(noise_rounds)
      for (unsigned cycle = 0; cycle < kCycles; ++cycle) {
        PQ_PIPELINE;
        const uint64_t constant = next_round_constant(lfsr);
        Beat rows = 0;
        PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
          rows |= Beat{lanes[lane].step(round, constant, word)} << (16 * lane);
        }
        const bool squeezes = is_sampling_round(round);
        write_if(all_of(squeezes, word - kBitBeats<Set> < Set::kN, word % 2 != 0), samples, rows);
        word += squeezes ? 1 : 0;
        lfsr = round + 1 == kKeccakRounds ? 1 : lfsr;
        round = round + 1 == kKeccakRounds ? 0 : round + 1;
      }
    }
  }
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
