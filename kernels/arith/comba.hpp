// The parallel Comba multiplier: products in Z_q[x]/(x^n + 1), one column at a time.
//
// Column k is the sum over i of a[i] * b[k - i], where b[j - n] stands for q - b[j]. `Lanes`
// multipliers take that many terms a cycle, and one Barrett unit reduces the finished sums. Both
// operands are dealt round their banks, so each lane keeps its own part of a, while the words read
// from b's banks are rotated to the lanes that need them.
#pragma once

#include "kernels/arith/modulus.hpp"
#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

// A barrel shifter: element i becomes what element (i + amount) mod Size was.
template <unsigned Size, unsigned Step = Size / 2>
struct Rotator {
  template <typename T>
  static PQ_INLINE void rotate(Registers<T, Size>& values, unsigned amount) {
    Registers<T, Size> turned;
    PQ_UNROLLED for (unsigned i = 0; i < Size - Step; ++i) turned[i] = values[i + Step];
    PQ_UNROLLED for (unsigned i = 0; i < Step; ++i) turned[Size - Step + i] = values[i];
    if ((amount & Step) != 0) {
      PQ_UNROLLED for (unsigned i = 0; i < Size; ++i) values[i] = turned[i];
    }
    Rotator<Size, Step / 2>::rotate(values, amount);
  }
};

template <unsigned Size>
struct Rotator<Size, 0> {
  template <typename T>
  static PQ_INLINE void rotate(Registers<T, Size>& /*values*/, unsigned /*amount*/) {}
};

// A sum of up to `Terms` words, whose halves are added apart so that no carry runs past 64 bits.
template <int Bits, unsigned Terms>
class SplitSum {
 public:
  SplitSum() = default;
  PQ_INLINE SplitSum(uint64_t value) : low_(low_half(value)), high_(high_half(value)) {}

  PQ_INLINE void operator+=(SplitSum other) {
    low_ += other.low_;
    high_ += other.high_;
  }

  PQ_INLINE operator Uint<Bits>() const {
    const uint64_t low = low_, high = uint64_t(high_) + high_half(low);
    return Uint<Bits>(Uint<Bits>(high) << 32 | Uint<Bits>(low_half(low)));
  }

 private:
  Uint<32 + log2_ceil(Terms)> low_;
  Uint<Bits - 32> high_;
};

// Multiplies `Rows` polynomials a by one b in Rows * n^2 / Lanes cycles. n is a power of two from
// Lanes to MaxN, and coefficients are in [0, q).
template <typename Modulus, unsigned MaxN, unsigned Lanes, unsigned Rows = 1>
class Comba {
  static_assert(is_power_of_two(Lanes) && Lanes <= MaxN, "the lanes must divide a column");
  static_assert(Rows == 1 || Rows == 2, "a beat holds one column of every row");
  static_assert(Modulus::kSumBits >= 2 * Modulus::kBits + log2_ceil(MaxN), "a sum must fit");

 public:
  // Beat `index` of a: coefficients 2 * index and the next, or with two rows, `index` of each.
  PQ_INLINE void store_a(unsigned index, Beat pair) { store_pair<Lanes>(a_, index, pair); }

  // Coefficients 2 * index and the next.
  PQ_INLINE void store_b(unsigned index, Beat pair) { store_pair<kWidth>(b_, index, pair); }

  // Writes n beats, each with one coefficient of the first product and, above it, the second.
  // `out` is a stream or a RAM.
  template <typename Out>
  PQ_INLINE void multiply(unsigned n, const Modulus& modulus, Out& out) {
    const unsigned steps = Rows * n / Lanes;
    Registers<Sum, Rows> sums;
    sums.fill(0);
    const unsigned cycles = Rows * square_of_power(n) / Lanes;
    unsigned column = 0;
    unsigned step = 0;
    PQ_LOOP(comba_columns)
    for (unsigned cycle = 0; cycle < cycles; ++cycle) {
      PQ_FREE_PIPELINE(kDepth);
      Registers<Sum, Lanes> terms;
      partial_sums(n, modulus.value(), column, step, terms);
      const bool last = step + 1 == steps;
      Beat coefficients = 0;
      PQ_UNROLLED for (unsigned row = 0; row < Rows; ++row) {
        // A single lane serves the rows in turn.
        const bool served = step % Rows == row;
        const Sum term = terms[row % Lanes];
        sums[row] += Lanes >= Rows || served ? term : Sum(0);
        coefficients |= Beat{modulus.reduce(sums[row])} << (32 * row);
        sums[row] = last ? Sum(0) : sums[row];
      }
      put(last, column, coefficients, out);
      column += last ? 1 : 0;
      step = last ? 0 : step + 1;
    }
  }

 private:
  using Residue = Uint<Modulus::kBits>;
  using Sum = std::conditional_t<(Modulus::kSumBits > 64), SplitSum<Modulus::kSumBits, MaxN>,
                                 Uint<Modulus::kSumBits>>;

  // The rows share each coefficient of b, so this many are read in a cycle.
  static constexpr unsigned kWidth = divide_up(Lanes, Rows);
  static constexpr unsigned kTreeLevels = log2_ceil(kWidth);
  // The RAMs and the sign, the rotation, a product, the tree, the sum, and the reduction's three
  // dependent products.
  static constexpr unsigned kDepth = 3 + kTreeLevels / 2 + 5 + kTreeLevels + 1 + 16;

  // Of a power of two, which takes only wires.
  static PQ_INLINE unsigned square_of_power(unsigned n) {
    unsigned square = 0;
    PQ_UNROLLED for (unsigned bit = 1; bit <= MaxN; bit *= 2) {
      PQ_HLS(UNROLL);
      square |= (n & bit) * bit;
    }
    return square;
  }

  static PQ_INLINE void put(bool finished, unsigned /*column*/, Beat beat, Stream<Beat>& out) {
    write_if(finished, out, beat);
  }
  template <unsigned Depth, typename Owner, unsigned Id>
  static PQ_INLINE void put(bool finished, unsigned column, Beat beat,
                            TwoPortRam<Beat, Depth, Owner, Id>& out) {
    out.store_if(finished, column, beat);
  }

  template <unsigned Count, typename Memory>
  static PQ_INLINE void store_pair(Memory& memory, unsigned index, Beat pair) {
    constexpr unsigned kStores = larger(Count, 2);
    PQ_UNROLLED for (unsigned bank = 0; bank < kStores; ++bank) {
      memory.store_if(bank / 2 == index % divide_up(Count, 2), bank % Count,
                      (2 * index + bank % 2) / Count,
                      bank % 2 == 0 ? low_half(pair) : high_half(pair));
    }
  }

  // Leaves in terms[row] what this step adds to that row's column.
  PQ_INLINE void partial_sums(unsigned n, uint32_t q, unsigned column, unsigned step,
                              Registers<Sum, Lanes>& terms) {
    const unsigned turn = column % kWidth;
    const int line = static_cast<int>(column / kWidth - step * Lanes / Rows / kWidth);
    Registers<Residue, kWidth> window;
    PQ_UNROLLED for (unsigned bank = 0; bank < kWidth; ++bank) {
      const int address = bank > turn ? line - 1 : line;
      const uint32_t value = b_.at(bank, address & (n / kWidth - 1));
      window[bank] = address < 0 ? q - value : value;
    }
    Rotator<kWidth>::rotate(window, turn);
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      terms[lane] = Beat(a_.at(lane, step) * window[(kWidth - lane / Rows) % kWidth]);
    }
    PQ_UNROLLED for (unsigned level = 1; level <= kTreeLevels; ++level) {
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes / 2; ++lane) {
        if (lane < Lanes >> level) terms[lane] += terms[lane + (Lanes >> level)];
      }
    }
  }

  TwoPortBanks<Residue, Lanes, Rows * MaxN / Lanes, Comba, 0> a_;
  TwoPortBanks<Residue, kWidth, MaxN / kWidth, Comba, 1> b_;
};

// Multiplies `count` pairs of polynomials, which arrive two coefficients to a beat and leave one.
template <unsigned MaxN, unsigned Lanes, typename Modulus>
PQ_INLINE void comba_products(Stream<Beat>& a, Stream<Beat>& b, Stream<Beat>& products, unsigned n,
                              const Modulus& modulus, uint32_t count) {
  Comba<Modulus, MaxN, Lanes> comba;
  PQ_LOOP(comba_items)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(comba_load)
    for (unsigned i = 0; i < n / 2; ++i) {
      PQ_PIPELINE;
      const Beat a_pair = a.read();
      const Beat b_pair = b.read();
      comba.store_a(i, a_pair);
      comba.store_b(i, b_pair);
    }
    comba.multiply(n, modulus, products);
  }
}

}  // namespace kernel
}  // namespace pqaccel
