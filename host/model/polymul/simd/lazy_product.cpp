// Lanes are signed, in two's complement. A transform is two passes that work in registers: the
// outer one takes the widest layers, and the inner one a run of kRunVectors at a time.
#include "host/model/polymul/simd/lazy_product.hpp"

#include "host/model/simd/constant_time.hpp"

#if PQACCEL_VECTOR_BYTES > 16
namespace pqaccel::model::PQACCEL_UNIT {
namespace {

constexpr size_t kRunVectors = 8, kRun = kRunVectors * kLanes32;

// signed_products(a, b) is multiply_even for signed lanes. The others work in each block of four:
// repeat_lane<i>(a) is four times its lane i, and window<i>(a, b) is four of (a, b) from lane i on.
#if PQACCEL_VECTOR_BYTES == 64
PQACCEL_INLINE U64 signed_products(U32 a, U32 b) {
  return U64(_mm512_maskz_mul_epi32(0xff, __m512i(a), __m512i(b)));
}
template <int lane>
PQACCEL_INLINE U32 repeat_lane(U32 a) {
  return U32(_mm512_maskz_shuffle_epi32(0xffff, __m512i(a), _MM_PERM_ENUM(0x55 * lane)));
}
template <int first>
PQACCEL_INLINE U32 window(U32 a, U32 b) {
  return U32(_mm512_alignr_epi8(__m512i(b), __m512i(a), 4 * first));
}
#else
PQACCEL_INLINE U64 signed_products(U32 a, U32 b) {
  return U64(_mm256_mul_epi32(__m256i(a), __m256i(b)));
}
template <int lane>
PQACCEL_INLINE U32 repeat_lane(U32 a) {
  return U32(_mm256_shuffle_epi32(__m256i(a), 0x55 * lane));
}
template <int first>
PQACCEL_INLINE U32 window(U32 a, U32 b) {
  return U32(_mm256_alignr_epi8(__m256i(b), __m256i(a), 4 * first));
}
#endif

// Each odd lane equals the lane before it.
struct SignedFactor {
  U32 value, quotient;
};

PQACCEL_INLINE SignedFactor in_every_lane(Factor factor) {
  return {splat(factor.value), splat(factor.quotient)};
}

PQACCEL_INLINE SignedFactor of_block(const Twiddles& twiddles, size_t entry) {
  return in_every_lane({twiddles.tree.value[entry], twiddles.tree.quotient[entry]});
}

// For the two vectors from coefficient `first` on, once their lanes have been exchanged.
template <size_t span>
PQACCEL_INLINE SignedFactor of_pair(const Twiddles& twiddles, size_t first) {
  const auto& layer = twiddles.spread[__builtin_ctz(span)];
  return {load<U32>(layer.value + first / 2), load<U32>(layer.quotient + first / 2)};
}

// Shoup's product. It is at most q |x| / 2^32 outside [0, q]: below 1.5q in magnitude.
PQACCEL_INLINE U32 times(U32 x, const SignedFactor& w, U32 q) {
  const U64 even = signed_products(x, w.quotient), odd = signed_products(odd_lanes(x), w.quotient);
  return x * w.value - high_halves(even, odd) * q;
}

// Each adds under 1.2q to the bound, so a spectrum is below 11q.
PQACCEL_INLINE void spread_out(U32& x, U32& y, const SignedFactor& w, U32 q) {
  const U32 product = times(y, w, q);
  y = x - product;
  x += product;
}

// Each doubles the bound on x.
PQACCEL_INLINE void gather_in(U32& x, U32& y, const SignedFactor& w, U32 q) {
  const U32 difference = x - y;
  x += y;
  y = times(difference, w, q);
}

// One layer of the block whose entry in the tree is `root`: its vectors make 2^depth smaller ones.
template <auto butterfly, size_t count>
PQACCEL_INLINE void wide_layer(U32 (&v)[count], const Twiddles& twiddles, size_t root, size_t depth,
                               U32 q) {
  const size_t span = count / 2 >> depth;
  PQACCEL_UNROLL
  for (size_t i = 0; i < count; ++i) {
    if (i & span) continue;
    butterfly(v[i], v[i + span], of_block(twiddles, (root << depth) + i / (2 * span)), q);
  }
}

template <size_t count>
PQACCEL_INLINE void load_vectors(U32 (&v)[count], const uint32_t* from, size_t stride) {
  PQACCEL_UNROLL
  for (size_t i = 0; i < count; ++i) v[i] = load<U32>(from + i * stride);
}

template <size_t count>
PQACCEL_INLINE void store_vectors(uint32_t* to, size_t stride, const U32 (&v)[count]) {
  PQACCEL_UNROLL
  for (size_t i = 0; i < count; ++i) store(to + i * stride, v[i]);
}

template <size_t runs>
void forward_outer(const LazyPlan& plan, const uint32_t* in, uint32_t* out) {
  const U32 q = splat(plan.ntt.q);
  for (size_t first = 0; first < kRun; first += kLanes32) {
    U32 v[runs];
    load_vectors(v, in + first, kRun);
    PQACCEL_UNROLL
    for (size_t depth = 0; depth < __builtin_ctz(runs); ++depth) {
      wide_layer<spread_out>(v, plan.ntt.forward, 1, depth, q);
    }
    store_vectors(out + first, kRun, v);
  }
}

template <size_t span>
PQACCEL_INLINE void forward_narrow(U32 (&v)[kRunVectors], const Twiddles& twiddles, size_t first,
                                   U32 q) {
  PQACCEL_UNROLL
  for (size_t i = 0; i < kRunVectors; i += 2) {
    exchange<span>(v[i], v[i + 1]);
    spread_out(v[i], v[i + 1], of_pair<span>(twiddles, first + i * kLanes32), q);
  }
  if constexpr (span > 4) forward_narrow<span / 2>(v, twiddles, first, q);
}

void forward_inner(const LazyPlan& plan, uint32_t* poly) {
  const U32 q = splat(plan.ntt.q);
  for (size_t n = plan.ntt.n, first = 0; first < n; first += kRun) {
    U32 v[kRunVectors];
    load_vectors(v, poly + first, kLanes32);
    PQACCEL_UNROLL
    for (size_t depth = 0; depth < 3; ++depth) {
      wide_layer<spread_out>(v, plan.ntt.forward, (n + first) / kRun, depth, q);
    }
    forward_narrow<kLanes32 / 2>(v, plan.ntt.forward, first, q);
    store_vectors(poly + first, kLanes32, v);
  }
}

// a * b / 2^32 modulo x^4 - w in each block, where `wrapped` is w * b. It is below 8.1q.
PQACCEL_INLINE U32 block_products(U32 a, U32 b, U32 wrapped, U32 q, U32 q_inverse) {
  const U32 factors[] = {repeat_lane<0>(a), repeat_lane<1>(a), repeat_lane<2>(a),
                         repeat_lane<3>(a)};
  const U32 shifted[] = {odd_lanes(b), b, window<3>(wrapped, b), window<2>(wrapped, b),
                         window<1>(wrapped, b)};
  const auto reduced_sum = [&](const U32* terms) {
    U64 sum{};
    PQACCEL_UNROLL
    for (size_t i = 0; i < 4; ++i) sum += signed_products(factors[i], terms[i]);
    return sum - signed_products(U32(multiply_even(U32(sum), q_inverse)), q);
  };
  return high_halves(reduced_sum(shifted + 1), reduced_sum(shifted));
}

// The last butterfly's twiddle w left residues modulo x^4 - w in one vector, and x^4 + w in the
// next.
void multiply_blocks(const LazyPlan& plan, uint32_t* a, const uint32_t* b) {
  const U32 q = splat(plan.ntt.q), q_inverse = splat(plan.ntt.q_inverse);
  for (size_t n = plan.ntt.n, first = 0; first < n; first += 2 * kLanes32) {
    const SignedFactor w = of_pair<4>(plan.ntt.forward, first);
    const size_t second = first + kLanes32;
    const U32 x = load<U32>(b + first), y = load<U32>(b + second);
    const U32 wrapped_x = times(x, w, q), wrapped_y = -times(y, w, q);
    store(a + first, block_products(load<U32>(a + first), x, wrapped_x, q, q_inverse));
    store(a + second, block_products(load<U32>(a + second), y, wrapped_y, q, q_inverse));
  }
}

template <size_t span = 4>
PQACCEL_INLINE void inverse_narrow(U32 (&v)[kRunVectors], const Twiddles& twiddles, size_t first,
                                   const SignedFactor& one, U32 q) {
  PQACCEL_UNROLL
  for (size_t i = 0; i < kRunVectors; i += 2) {
    gather_in(v[i], v[i + 1], of_pair<span>(twiddles, first + i * kLanes32), q);
    if (span == 4) v[i] = times(v[i], one, q);
    exchange<span>(v[i], v[i + 1]);
  }
  if constexpr (2 * span < kLanes32) inverse_narrow<2 * span>(v, twiddles, first, one, q);
}

// The sums of its first and last layers are reduced. At most four layers follow each: 24q.
void inverse_inner(const LazyPlan& plan, uint32_t* poly) {
  const U32 q = splat(plan.ntt.q);
  const SignedFactor one = in_every_lane({1, plan.one_quotient});
  for (size_t n = plan.ntt.n, first = 0; first < n; first += kRun) {
    U32 v[kRunVectors];
    load_vectors(v, poly + first, kLanes32);
    inverse_narrow(v, plan.ntt.inverse, first, one, q);
    PQACCEL_UNROLL
    for (size_t done = 0; done < 3; ++done) {
      wide_layer<gather_in>(v, plan.ntt.inverse, (n + first) / kRun, 2 - done, q);
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < kRunVectors / 2; ++i) v[i] = times(v[i], one, q);
    store_vectors(poly + first, kLanes32, v);
  }
}

// From (-q, 2q) to [0, q). Here reduce_once is an unsigned minimum, so -q lifts negative lanes.
PQACCEL_INLINE U32 least_residue(U32 x, U32 q) { return reduce_once(reduce_once(x, -q), q); }

template <size_t runs>
void inverse_outer(const LazyPlan& plan, const uint32_t* in, uint32_t* out) {
  constexpr size_t kLayers = __builtin_ctz(runs);
  const U32 q = splat(plan.ntt.q);
  const SignedFactor scale = in_every_lane(plan.scale), last = in_every_lane(plan.scaled_twiddle);
  for (size_t first = 0; first < kRun; first += kLanes32) {
    U32 v[runs];
    load_vectors(v, in + first, kRun);
    PQACCEL_UNROLL
    for (size_t done = 1; done < kLayers; ++done) {
      wide_layer<gather_in>(v, plan.ntt.inverse, 1, kLayers - done, q);
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < runs / 2; ++i) {
      gather_in(v[i], v[i + runs / 2], last, q);
      store(out + first + i * kRun, least_residue(times(v[i], scale, q), q));
      store(out + first + (i + runs / 2) * kRun, least_residue(v[i + runs / 2], q));
    }
  }
}

struct alignas(64) Spectra {
  uint32_t of[2][kMaxNttDegree];
};

template <size_t runs = kMinLazyDegree / kRun>
void lazy_product(const LazyPlan& plan, const uint32_t* in, Spectra& spectra, uint32_t* out) {
  constexpr size_t kN = runs * kRun;
  if constexpr (kN < kMaxNttDegree) {
    if (plan.ntt.n > kN) return lazy_product<2 * runs>(plan, in, spectra, out);
  }
  for (size_t operand = 0; operand < 2; ++operand) {
    forward_outer<runs>(plan, in + operand * kN, spectra.of[operand]);
    forward_inner(plan, spectra.of[operand]);
  }
  multiply_blocks(plan, spectra.of[0], spectra.of[1]);
  inverse_inner(plan, spectra.of[0]);
  inverse_outer<runs>(plan, spectra.of[0], out);
}

}  // namespace

void lazy_products(const LazyPlan& plan, const uint32_t* in, uint32_t* out, size_t count) {
  const Scratch<Spectra> spectra;
  for (size_t item = 0; item < count; ++item) {
    lazy_product(plan, in + 2 * item * plan.ntt.n, *spectra, out + item * plan.ntt.n);
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT
#endif
