// The rings Z_q[x]/(x^n + 1) that kernels/arith/ntt.hpp transforms: their arithmetic and twiddles.
//
// Layer l splits each of 2^l blocks in two. An inverse twiddle is 1 / 2w, since the inverse halves
// in every layer and so needs no last multiplication by 1 / n.
#pragma once

#include "kernels/arith/reducers.hpp"
#include "kernels/io/bit_packing.hpp"

namespace pqaccel {
namespace kernel {

enum class NttDirection { kForward, kInverse };

constexpr uint32_t modular_power(uint64_t base, uint32_t exponent, uint32_t q) {
  uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % q) {
    if (exponent % 2 != 0) result = result * base % q;
  }
  return static_cast<uint32_t>(result);
}

constexpr unsigned reversed_bits(unsigned value, unsigned bits) {
  return bits == 0 ? 0 : (value % 2) << (bits - 1) | reversed_bits(value / 2, bits - 1);
}

template <unsigned Blocks>
struct LayerTwiddles {
  uint32_t factors[Blocks];
};

template <typename Ring, NttDirection Direction, unsigned Blocks>
constexpr LayerTwiddles<Blocks> make_layer_twiddles() {
  LayerTwiddles<Blocks> twiddles{};
  constexpr uint32_t kQ = Ring::kModulus;
  for (unsigned block = 0; block < Blocks; ++block) {
    const unsigned exponent = reversed_bits(Blocks + block, Ring::kLayers);
    const uint64_t inverse = modular_power(Ring::kRoot, (2U << Ring::kLayers) - exponent, kQ);
    const uint64_t twiddle = Direction == NttDirection::kForward
                                 ? modular_power(Ring::kRoot, exponent, kQ)
                                 : inverse * ((kQ + 1) / 2) % kQ;
    twiddles.factors[block] = static_cast<uint32_t>(twiddle * Ring::kScale % kQ);
  }
  return twiddles;
}

// One ROM for each layer.
template <typename Ring, NttDirection Direction, unsigned Blocks>
constexpr LayerTwiddles<Blocks> kLayerTwiddles = make_layer_twiddles<Ring, Direction, Blocks>();

// A ring fixed at compile time. Root has order 2^(Layers + 1) modulo Q. Piece k of the spectrum,
// of N / 2^Layers coefficients, is the polynomial modulo x^(N / 2^Layers) - Root^(2 rev(k) + 1),
// where rev reverses Layers bits. That is the order of FIPS 203, NttRing<3329, 256, 17, 7>, and of
// FIPS 204, NttRing<8380417, 256, 1753>.
template <uint32_t Q, unsigned N, uint32_t Root, unsigned Layers = log2_ceil(N),
          template <uint32_t> class Reducer = MontgomeryReducer>
struct NttRing {
  static_assert(is_power_of_two(N) && Layers >= 1 && (1U << Layers) <= N, "a layer halves a block");
  static_assert(modular_power(Root, 1U << Layers, Q) == Q - 1, "Root^(2^Layers) must be -1");

  static constexpr uint32_t kModulus = Q;
  static constexpr uint32_t kRoot = Root;
  static constexpr uint32_t kScale = Reducer<Q>::kScale;
  static constexpr unsigned kLength = N;
  static constexpr unsigned kLayers = Layers;
  static constexpr int kBits = bit_length(Q);

  static PQ_INLINE void load(Stream<Beat>& /*setup*/) {}
  static PQ_INLINE unsigned length() { return N; }
  static PQ_INLINE uint32_t modulus() { return Q; }

  // x * y mod Q, where `factor` is factor_of(y). Both are below Q.
  static PQ_INLINE uint32_t multiply(uint32_t x, uint32_t factor) {
    return Reducer<Q>::reduce(Uint<kBits>(x) * Uint<kBits>(factor));
  }
  static PQ_INLINE uint32_t factor_of(uint32_t y) {
    return kScale == 1 ? y : multiply(y, uint64_t{kScale} * kScale % Q);
  }

  static PQ_INLINE bool has_span(unsigned /*span*/) { return true; }

  template <NttDirection Direction, unsigned Layer>
  static PQ_INLINE uint32_t twiddle(unsigned block) {
    return kLayerTwiddles<NttRing, Direction, (1U << Layer)>.factors[block];
  }
};

// Montgomery's product for any odd q below 2^31. A factor is scaled by 2^31.
class RuntimeMontgomery {
 public:
  static constexpr int kBits = 31;
  static constexpr unsigned kDepth = 16;  // three dependent products of two DSPs' width, and a sum

  PQ_INLINE void set_modulus(uint32_t q) {
    q_ = q;
    q_inverse_ = q;
    PQ_LOOP(invert_modulus)
    for (unsigned step = 0; step != kNewtonSteps; ++step) {
      PQ_SERIAL(12);  // two dependent products
      q_inverse_ = newton_step(q, q_inverse_);
    }
  }

  PQ_INLINE uint32_t modulus() const { return q_; }
  PQ_INLINE uint32_t multiply(uint32_t x, uint32_t factor) const {
    return montgomery_reduce<kBits>(Uint<kBits>(x) * Uint<kBits>(factor), q_, q_inverse_);
  }

 private:
  uint32_t q_ = 1;
  uint32_t q_inverse_ = 1;
};

// A ring given at run time, with the twiddles of one direction. For n below MaxN, the first layers
// let their data through, and the others see MaxN / n polynomials as one.
template <unsigned MaxN>
class RuntimeNttRing : public RuntimeMontgomery {
 public:
  static constexpr unsigned kLength = MaxN;
  static constexpr unsigned kLayers = log2_ceil(MaxN);

  // Reads n and q in one beat, and then MaxN factors of 32 bits: block k of layer l has entry
  // 2^l + k.
  PQ_INLINE void load(Stream<Beat>& setup) {
    const Beat n_and_q = setup.read();
    n_ = low_half(n_and_q);
    set_modulus(high_half(n_and_q));
    BitUnpacker<32> factors;
    PQ_LOOP(load_twiddles)
    for (unsigned entry = 0; entry != MaxN; ++entry) {
      PQ_PIPELINE;
      const uint32_t factor = factors.read(setup);
      first_twiddle_ = entry == 1 ? factor : first_twiddle_;
      PQ_UNROLLED for (unsigned layer = 1; layer < kLayers; ++layer) {
        twiddles_.store_if(entry >> layer == 1, layer - 1, entry - (1U << layer), factor);
      }
    }
  }

  PQ_INLINE unsigned length() const { return n_; }
  PQ_INLINE bool has_span(unsigned span) const { return span < n_; }

  template <NttDirection Direction, unsigned Layer>
  PQ_INLINE uint32_t twiddle(unsigned block) {
    return Layer == 0 ? first_twiddle_ : uint32_t(twiddles_.at(larger(Layer, 1) - 1, block));
  }

 private:
  unsigned n_ = MaxN;
  uint32_t first_twiddle_ = 0;
  TwoPortBanks<Uint<kBits>, kLayers - 1, MaxN / 2, RuntimeNttRing> twiddles_;
};

}  // namespace kernel
}  // namespace pqaccel
