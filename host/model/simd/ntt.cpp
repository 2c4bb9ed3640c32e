#include "host/model/simd/ntt.hpp"

#include "host/model/simd/modular.hpp"

namespace pqaccel::model::PQACCEL_UNIT {
namespace {

struct Twiddle {
  U32 value, quotient, odd_quotient;
};

PQACCEL_INLINE Twiddle for_block(const Twiddles& twiddles, size_t entry) {
  const U32 quotient = splat(twiddles.tree.quotient[entry]);
  return {splat(twiddles.tree.value[entry]), quotient, quotient};
}

template <size_t span>
PQACCEL_INLINE Twiddle for_lanes(const Twiddles& twiddles, size_t butterfly) {
  const auto& layer = twiddles.spread[__builtin_ctz(span)];
  const U32 quotient = load<U32>(layer.quotient + butterfly);
  return {load<U32>(layer.value + butterfly), quotient, span == 1 ? odd_lanes(quotient) : quotient};
}

// Harvey's lazy butterflies.
PQACCEL_INLINE void forward_butterfly(U32& x, U32& y, const Twiddle& w, U32 q) {
  const U32 product = multiply(y, w.value, w.quotient, w.odd_quotient, q);
  x = reduce_once(x, q + q);
  y = x + (q + q) - product;
  x += product;
}

PQACCEL_INLINE void unreduced_butterfly(U32& x, U32& y, const Twiddle& w, U32 q) {
  const U32 product = multiply(y, w.value, w.quotient, w.odd_quotient, q);
  y = x - product;
  x += product;
}

// Values that are never reduced enter a layer below 2q times its span.
template <bool reduces>
PQACCEL_INLINE void inverse_butterfly(U32& x, U32& y, const Twiddle& w, U32 q, uint32_t span) {
  const U32 difference = x + q * (reduces ? 2 : 2 * span) - y;
  x = reduces ? reduce_once(x + y, q + q) : x + y;
  y = multiply(difference, w.value, w.quotient, w.odd_quotient, q);
}

// Layers whose butterflies lie within a vector: exchanging lanes between two vectors lines them up.
template <auto butterfly, size_t span>
PQACCEL_INLINE void forward_narrow_layers(const Twiddles& twiddles, uint32_t* poly, size_t n,
                                          U32 q) {
  for (size_t i = 0; i < n; i += 2 * kLanes32) {
    U32 x = load<U32>(poly + i), y = load<U32>(poly + i + kLanes32);
    exchange<span>(x, y);
    butterfly(x, y, for_lanes<span>(twiddles, i / 2), q);
    store(poly + i, x);
    store(poly + i + kLanes32, y);
  }
  if constexpr (span > 1) forward_narrow_layers<butterfly, span / 2>(twiddles, poly, n, q);
}

template <bool reduces, size_t span>
PQACCEL_INLINE void inverse_narrow_layers(const Twiddles& twiddles, uint32_t* poly, size_t n,
                                          U32 q) {
  if constexpr (span > 1) inverse_narrow_layers<reduces, span / 2>(twiddles, poly, n, q);
  for (size_t i = 0; i < n; i += 2 * kLanes32) {
    U32 x = load<U32>(poly + i), y = load<U32>(poly + i + kLanes32);
    inverse_butterfly<reduces>(x, y, for_lanes<span>(twiddles, i / 2), q, span);
    exchange<span>(x, y);
    store(poly + i, x);
    store(poly + i + kLanes32, y);
  }
}

template <auto butterfly>
PQACCEL_INLINE void forward_layers(const NttPlan& plan, const uint32_t* in, uint32_t* out) {
  const size_t n = plan.n;
  const U32 q = splat(plan.q);
  for (size_t span = n / 2, entry = 1; span >= kLanes32; span /= 2, in = out) {
    for (size_t block = 0; block < n; block += 2 * span) {
      const Twiddle w = for_block(plan.forward, entry++);
      for (size_t i = block; i < block + span; i += kLanes32) {
        U32 x = load<U32>(in + i), y = load<U32>(in + i + span);
        butterfly(x, y, w, q);
        store(out + i, x);
        store(out + i + span, y);
      }
    }
  }
  forward_narrow_layers<butterfly, kLanes32 / 2>(plan.forward, out, n, q);
}

template <bool reduces>
PQACCEL_INLINE void inverse_layers(const NttPlan& plan, uint32_t* poly) {
  const size_t n = plan.n;
  const U32 q = splat(plan.q);
  const Factor one = plan.one;
  inverse_narrow_layers<reduces, kLanes32 / 2>(plan.inverse, poly, n, q);
  for (size_t span = kLanes32, blocks = n / (2 * kLanes32); blocks > 1; span *= 2, blocks /= 2) {
    for (size_t block = 0, entry = blocks; block < n; block += 2 * span) {
      const Twiddle w = for_block(plan.inverse, entry++);
      for (size_t i = block; i < block + span; i += kLanes32) {
        U32 x = load<U32>(poly + i), y = load<U32>(poly + i + span);
        inverse_butterfly<reduces>(x, y, w, q, span);
        store(poly + i, x);
        store(poly + i + span, y);
      }
    }
  }
  const Twiddle w = for_block(plan.inverse, 1);
  for (size_t i = 0; i < n / 2; i += kLanes32) {
    U32 x = load<U32>(poly + i), y = load<U32>(poly + i + n / 2);
    inverse_butterfly<reduces>(x, y, w, q, n / 2);
    store(poly + i, reduce_once(reduces ? x : multiply(x, one, q), q));
    store(poly + i + n / 2, reduce_once(y, q));
  }
}

}  // namespace

void forward_ntt(const NttPlan& plan, const uint32_t* in, uint32_t* out) {
  forward_layers<forward_butterfly>(plan, in, out);
}

void unreduced_forward_ntt(const NttPlan& plan, uint32_t* poly) {
  forward_layers<unreduced_butterfly>(plan, poly, poly);
}

void inverse_ntt(const NttPlan& plan, uint32_t* poly) { inverse_layers<true>(plan, poly); }

void unreduced_inverse_ntt(const NttPlan& plan, uint32_t* poly) {
  inverse_layers<false>(plan, poly);
}

}  // namespace pqaccel::model::PQACCEL_UNIT
