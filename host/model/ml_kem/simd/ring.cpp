#include "host/model/ml_kem/simd/ring.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_kem {
namespace {

constexpr size_t kLayers = 7;
constexpr size_t kHeld = 8;  // vectors in registers at once
constexpr uint16_t kQInverse = 62209;
static_assert(static_cast<uint16_t>(kQInverse * kQ) == 1);

constexpr int power(int base, unsigned exponent) {
  int result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % kQ) {
    if (exponent % 2 != 0) result = result * base % kQ;
  }
  return result;
}

constexpr unsigned reversed(unsigned index) {
  unsigned result = 0;
  for (size_t bit = 0; bit < kLayers; ++bit) result = 2 * result + (index >> bit & 1);
  return result;
}

// Constants for Montgomery's product: w * 2^16 as a centred residue, and that over q modulo 2^16.
template <size_t count>
struct alignas(64) Constants {
  int16_t scaled[count];
  uint16_t over_q[count];

  constexpr void put(size_t at, int w) {
    const int residue = (w << 16) % kQ;
    scaled[at] = residue > kQ / 2 ? residue - kQ : residue;
    over_q[at] = static_cast<uint16_t>(scaled[at] * kQInverse);
  }

  // x times the constants from `at` on. The magnitudes are at most q/2 + |x| * q / 2^17.
  PQACCEL_INLINE I16 times(I16 x, size_t at) const {
    const I16 multiple = I16(U16(x) * load<U16>(over_q + at));
    return multiply_high(x, load<I16>(scaled + at)) - multiply_high(multiple, I16{} + kQ);
  }
};

struct Tables {
  Constants<kN / 2> forward[kLayers], inverse[kLayers];  // for each butterfly of each layer
  Constants<kN> gammas;                                  // 1 and gamma, for each pair
  Constants<kLanes16> to_spectrum, to_inverse;           // undo the 2^-16 of a dot product
};

constexpr Tables kTables = [] {
  Tables tables{};
  for (size_t layer = 0; layer < kLayers; ++layer) {
    for (size_t i = 0; i < kN / 2; ++i) {
      const unsigned exponent = reversed((kN / 2 + i) >> (kLayers - layer));
      tables.forward[layer].put(i, power(layout::kMlKemRoot, exponent));
      tables.inverse[layer].put(i, power(layout::kMlKemRoot, kN - exponent));
    }
  }
  for (size_t pair = 0; pair < kN / 2; ++pair) {
    tables.gammas.put(2 * pair, 1);
    tables.gammas.put(2 * pair + 1, power(layout::kMlKemRoot, 2 * reversed(pair) + 1));
  }
  for (size_t lane = 0; lane < kLanes16; ++lane) {
    tables.to_spectrum.put(lane, power(2, 16));
    tables.to_inverse.put(lane, power(2, 16 - kLayers));
  }
  return tables;
}();

template <size_t first>
struct Zipped {
  static constexpr uint32_t of(size_t lane) { return lane % 2 * kLanes32 + first + lane / 2; }
};

template <size_t first>
struct Unzipped {
  static constexpr uint32_t of(size_t lane) { return first + 2 * lane; }
};

template <typename Lower, typename Upper>
PQACCEL_INLINE void rearrange(I16 (&held)[kHeld]) {
  PQACCEL_UNROLL
  for (size_t i = 0; i < kHeld; i += 2) {
    const U32 a = U32(held[i]), b = U32(held[i + 1]);
    held[i] = I16(shuffled<Lower>(a, b));
    held[i + 1] = I16(shuffled<Upper>(a, b));
  }
}

template <size_t span>
PQACCEL_INLINE void exchange_spans(I16& a, I16& b) {
  if constexpr (span < kLanes16) {
    U32 lower = U32(a), upper = U32(b);
    exchange<span / 2>(lower, upper);
    a = I16(lower);
    b = I16(upper);
  }
}

// Layers `first` to `last` on vectors that lie `stride` coefficients apart, beginning with
// butterfly `at`. Where a butterfly spans less than a vector, two vectors first trade lanes; after
// the last layer that has dealt the pairs of coefficients out between them.
template <bool is_forward, size_t first, size_t last, size_t stride>
PQACCEL_INLINE void run_layers(I16 (&held)[kHeld], size_t at) {
  constexpr size_t kSpan = kN / 2 >> first;
  constexpr size_t kApart = kSpan > stride ? kSpan / stride : 1;
  PQACCEL_UNROLL
  for (size_t i = 0; i < kHeld / 2; ++i) {
    I16& a = held[i / kApart * 2 * kApart + i % kApart];
    I16& b = (&a)[kApart];
    if constexpr (is_forward) {
      exchange_spans<kSpan>(a, b);
      const I16 product = kTables.forward[first].times(b, at + i * stride);
      b = a - product;
      a += product;
    } else {
      // Magnitudes start below 2^11 and double in each layer, so the fourth must reduce.
      const I16 sum = a + b;
      b = kTables.inverse[first].times(a - b, at + i * stride);
      a = first == kLayers - 4 ? reduce(sum) : sum;
      exchange_spans<kSpan>(a, b);
    }
  }
  if constexpr (first != last) {
    run_layers<is_forward, is_forward ? first + 1 : first - 1, last, stride>(held, at);
  }
}

// The three layers with the longest butterflies.
template <bool is_forward>
PQACCEL_INLINE void outer_layers(Polynomial& p) {
  constexpr size_t kStep = kVectors / kHeld;
  for (size_t start = 0; start < kStep; ++start) {
    I16 held[kHeld];
    PQACCEL_UNROLL
    for (size_t i = 0; i < kHeld; ++i) held[i] = get(p, start + i * kStep);
    run_layers<is_forward, is_forward ? 0 : 2, is_forward ? 2 : 0, kN / kHeld>(held, 0);
    PQACCEL_UNROLL
    for (size_t i = 0; i < kHeld; ++i) set(p, start + i * kStep, held[i]);
  }
}

template <bool is_forward>
PQACCEL_INLINE void inner_layers(Polynomial& p) {
  for (size_t start = 0; start < kVectors; start += kHeld) {
    I16 held[kHeld];
    PQACCEL_UNROLL
    for (size_t i = 0; i < kHeld; ++i) held[i] = get(p, start + i);
    if constexpr (is_forward) {
      run_layers<true, 3, kLayers - 1, kLanes16>(held, start / 2 * kLanes16);
      rearrange<Zipped<0>, Zipped<kLanes32 / 2>>(held);
    } else {
      rearrange<Unzipped<0>, Unzipped<1>>(held);
      run_layers<false, kLayers - 1, 3, kLanes16>(held, start / 2 * kLanes16);
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < kHeld; ++i) set(p, start + i, held[i]);
  }
}

// The sums stay below 8 * 2^12 * 6.25q < 2^30, Montgomery's reduction leaves under 12,100, and
// the scaling under 2^11.
template <size_t rank>
PQACCEL_INLINE void scaled_dot(const Polynomial* a, const Multiplier* b,
                               const Constants<kLanes16>& scale, Polynomial& sum) {
  for (size_t i = 0; i < kVectors; ++i) {
    U32 constant{}, linear{};
    PQACCEL_UNROLL
    for (size_t term = 0; term < rank; ++term) {
      constant += multiply_pairs(get(a[term], i), b[term].constant[i]);
      linear += multiply_pairs(get(a[term], i), b[term].linear[i]);
    }
    const U16 low = U16((constant & 0xffff) | linear << 16);
    const I16 high = I16(constant >> 16 | (linear & 0xffff0000));
    set(sum, i, scale.times(high - multiply_high(I16(low * kQInverse), I16{} + kQ), 0));
  }
}

void scaled_dot(const Polynomial* a, const Multiplier* b, size_t rank,
                const Constants<kLanes16>& scale, Polynomial& sum) {
  if (rank == 2) return scaled_dot<2>(a, b, scale, sum);
  if (rank == 3) return scaled_dot<3>(a, b, scale, sum);
  scaled_dot<4>(a, b, scale, sum);
}

}  // namespace

void forward(Polynomial& p) {
  outer_layers<true>(p);
  inner_layers<true>(p);
}

void make_multiplier(const Polynomial& spectrum, Multiplier& multiplier) {
  for (size_t i = 0; i < kVectors; ++i) {
    const U32 pairs = U32(get(spectrum, i));
    multiplier.constant[i] = kTables.gammas.times(I16(pairs), i * kLanes16);
    multiplier.linear[i] = I16(pairs << 16 | pairs >> 16);
  }
}

void dot_spectrum(const Polynomial* a, const Multiplier* b, size_t rank, Polynomial& sum) {
  scaled_dot(a, b, rank, kTables.to_spectrum, sum);
}

void dot_coefficients(const Polynomial* a, const Multiplier* b, size_t rank, Polynomial& sum) {
  scaled_dot(a, b, rank, kTables.to_inverse, sum);
  inner_layers<false>(sum);
  outer_layers<false>(sum);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_kem
