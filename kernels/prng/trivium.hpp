// Trivium, unrolled to 64 bits a cycle. Its key has 80 bits: use it for comparisons, not secrets.
#pragma once

#include "kernels/prng/generator_key.hpp"

namespace pqaccel {
namespace kernel {

class Trivium {
 public:
  static constexpr unsigned kWarmUpSteps = 18;

  PQ_INLINE void start(const GeneratorKey& key, Beat iv_low, Beat iv_high) {
    a_ = {key[0] << 48, key[0] >> 16 | key[1] << 48};
    b_ = {iv_low << 48, iv_low >> 16 | iv_high << 48};
    c_ = {Beat{7} << 17, 0};
  }

  PQ_INLINE Beat step() {
    const Beat from_a = a_.tap(66) ^ a_.tap(93);
    const Beat from_b = b_.tap(69) ^ b_.tap(84);
    const Beat from_c = c_.tap(66) ^ c_.tap(111);
    const Beat into_a = from_c ^ (c_.tap(109) & c_.tap(110)) ^ a_.tap(69);
    const Beat into_b = from_a ^ (a_.tap(91) & a_.tap(92)) ^ b_.tap(78);
    const Beat into_c = from_b ^ (b_.tap(82) & b_.tap(83)) ^ c_.tap(87);
    a_ = {a_.newer, into_a};
    b_ = {b_.newer, into_b};
    c_ = {c_.newer, into_c};
    return from_a ^ from_b ^ from_c;
  }

 private:
  // The last 128 bits that entered a shift register, the latest on top.
  struct History {
    Beat older;
    Beat newer;

    // What cell 65 to 127 holds in each of the next 64 steps.
    PQ_INLINE Beat tap(unsigned cell) const { return older >> (128 - cell) | newer << (cell - 64); }
  };

  History a_;
  History b_;
  History c_;
};

}  // namespace kernel
}  // namespace pqaccel
