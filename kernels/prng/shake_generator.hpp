// SHAKE256 of a key and an IV at 64 bits a cycle: two rounds a cycle finish the next permutation
// in 12 of the 17 cycles that the last one's words take to leave.
#pragma once

#include "kernels/prng/generator_key.hpp"
#include "kernels/prng/hash_buffer.hpp"

namespace pqaccel {
namespace kernel {

class ShakeGenerator {
 public:
  static constexpr unsigned kWarmUpSteps = kShake256RateBeats;

  PQ_INLINE void start(const GeneratorKey& key, Beat iv_low, Beat iv_high) {
    state_.fill(0);
    ready_.fill(0);
    PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
      PQ_HLS(UNROLL);
      state_[i] = key[i];
    }
    state_[4] = iv_low;
    state_[5] = iv_high;
    state_[6] = layout::kShakeSuffix;
    state_[kShake256RateBeats - 1] = Beat{1} << 63;
    phase_ = 0;
    lfsr_ = 1;
  }

  PQ_INLINE Beat step() {
    const Beat word = ready_.get(phase_);
    const bool permuting = phase_ < kKeccakRounds / 2;
    const bool last = phase_ == kShake256RateBeats - 1;
    uint8_t lfsr = lfsr_;
    KeccakState next;
    PQ_UNROLLED for (unsigned i = 0; i < kKeccakLanes; ++i) next[i] = state_[i];
    keccak_round(next, next_round_constant(lfsr));
    keccak_round(next, next_round_constant(lfsr));
    PQ_UNROLLED for (unsigned i = 0; i < kShake256RateBeats; ++i) {
      ready_[i] = last ? state_[i] : ready_[i];
    }
    PQ_UNROLLED for (unsigned i = 0; i < kKeccakLanes; ++i) {
      state_[i] = permuting ? next[i] : state_[i];
    }
    phase_ = last ? 0 : phase_ + 1;
    lfsr_ = last ? 1 : lfsr;
    return word;
  }

 private:
  KeccakState state_;
  Registers<Beat, kShake256RateBeats> ready_;
  unsigned phase_;
  uint8_t lfsr_;
};

}  // namespace kernel
}  // namespace pqaccel
