// The streaming negacyclic NTT: every layer has its own `Butterflies` butterflies, all busy in
// every cycle, so a row of 2 * Butterflies coefficients enters and leaves each cycle and
// polynomials follow one another without a gap.
//
// Row t holds coefficients, or entries of the spectrum, t * kWidth and up, each in [0, q). The
// inverse is exact. kernels/arith/ntt_ring.hpp gives the rings, and the spectrum's order.
#pragma once

#include "kernels/arith/ntt_ring.hpp"
#include "kernels/hls/row.hpp"

namespace pqaccel {
namespace kernel {

// Swaps the upper half of each row with the lower half of the row `Distance` later, which brings
// coefficients that far apart into one row. It takes `Distance` ticks, and is its own inverse.
template <int Bits, unsigned Half, unsigned Distance, typename Owner, unsigned Id>
class Commutator {
 public:
  PQ_INLINE void step(unsigned tick, Registers<uint32_t, 2 * Half>& row) {
    const bool crossed = (tick & Distance) != 0;
    Registers<uint32_t, Half> held;
    PQ_UNROLLED for (unsigned lane = 0; lane < Half; ++lane) held[lane] = row[Half + lane];
    upper_.shift(tick, held);
    PQ_UNROLLED for (unsigned lane = 0; lane < Half; ++lane) {
      const uint32_t lower = row[lane], upper = held[lane];
      held[lane] = crossed ? upper : lower;
      row[Half + lane] = crossed ? lower : upper;
    }
    lower_.shift(tick, held);
    PQ_UNROLLED for (unsigned lane = 0; lane < Half; ++lane) row[lane] = held[lane];
  }

 private:
  DelayLines<Bits, Half, Distance, Commutator, 0> upper_;
  DelayLines<Bits, Half, Distance, Commutator, 1> lower_;
};

template <int Bits, unsigned Half, typename Owner, unsigned Id>
class Commutator<Bits, Half, 0, Owner, Id> {
 public:
  PQ_INLINE void step(unsigned /*tick*/, Registers<uint32_t, 2 * Half>& /*row*/) {}
};

// Cooley and Tukey's butterfly forward; Gentleman and Sande's, halved, for the inverse.
template <NttDirection Direction, typename Ring>
PQ_INLINE void ntt_butterfly(const Ring& ring, uint32_t twiddle, uint32_t& x, uint32_t& y) {
  using Residue = Uint<Ring::kBits>;
  constexpr bool kIsForward = Direction == NttDirection::kForward;
  const uint32_t q = ring.modulus();
  const uint32_t left = Residue(x);
  const uint32_t right = Residue(kIsForward ? ring.multiply(y, twiddle) : y);
  const uint32_t sum = Residue(reduce_once(left + right, q));
  const uint32_t difference = Residue(lift(static_cast<int32_t>(left - right), q));
  x = kIsForward ? sum : (sum + (sum % 2 != 0 ? q : 0)) / 2;
  y = kIsForward ? difference : ring.multiply(difference, twiddle);
}

// The layers from the `Step`-th that the data meets. Each puts its rows back in order.
template <typename Ring, unsigned Butterflies, NttDirection Direction, unsigned Step = 0,
          bool Ended = Step == Ring::kLayers>
class NttLayers {
  using Later = NttLayers<Ring, Butterflies, Direction, Step + 1>;
  static constexpr unsigned kWidth = 2 * Butterflies;
  static constexpr unsigned kLayer =
      Direction == NttDirection::kForward ? Step : Ring::kLayers - 1 - Step;
  static constexpr unsigned kSpan = Ring::kLength >> (kLayer + 1);  // of a butterfly
  static constexpr unsigned kDistance = kSpan / kWidth;             // the same, in whole rows
  static constexpr unsigned kLaneSpan = smaller(kSpan, Butterflies);

 public:
  static constexpr unsigned kLatency = 2 * kDistance + Later::kLatency;

  PQ_INLINE void step(Ring& ring, unsigned tick, Registers<uint32_t, kWidth>& row) {
    pair_.step(tick, row);
    const unsigned first = (tick - kDistance) * kWidth % Ring::kLength;
    PQ_UNROLLED for (unsigned lane = 0; lane < kWidth; lane += 2 * kLaneSpan) {
      const uint32_t twiddle =
          ring.template twiddle<Direction, kLayer>((first + lane) / (2 * kSpan));
      PQ_UNROLLED for (unsigned i = 0; i < kLaneSpan; ++i) {
        uint32_t x = row[lane + i];
        uint32_t y = row[lane + i + kLaneSpan];
        ntt_butterfly<Direction>(ring, twiddle, x, y);
        row[lane + i] = ring.has_span(kSpan) ? x : row[lane + i];
        row[lane + i + kLaneSpan] = ring.has_span(kSpan) ? y : row[lane + i + kLaneSpan];
      }
    }
    unpair_.step(tick - kDistance, row);
    later_.step(ring, tick - 2 * kDistance, row);
  }

 private:
  Commutator<Ring::kBits, Butterflies, kDistance, NttLayers, 0> pair_;
  Commutator<Ring::kBits, Butterflies, kDistance, NttLayers, 1> unpair_;
  Later later_;
};

template <typename Ring, unsigned Butterflies, NttDirection Direction, unsigned Step>
class NttLayers<Ring, Butterflies, Direction, Step, true> {
 public:
  static constexpr unsigned kLatency = 0;
  PQ_INLINE void step(Ring& /*ring*/, unsigned /*tick*/,
                      Registers<uint32_t, 2 * Butterflies>& /*row*/) {}
};

template <typename Ring, unsigned Butterflies, NttDirection Direction>
class Ntt {
  static_assert(is_power_of_two(Butterflies) && 2 * Butterflies <= Ring::kLength,
                "rows divide a polynomial");
  using Layers = NttLayers<Ring, Butterflies, Direction>;

 public:
  static constexpr unsigned kWidth = 2 * Butterflies;
  static constexpr unsigned kRows = Ring::kLength / kWidth;
  static constexpr unsigned kLatency = Layers::kLatency;  // under two polynomials
  // A butterfly is three dependent products and two corrected sums.
  static constexpr unsigned kDepth = 2 + 10 * Ring::kLayers;

  using Values = Registers<uint32_t, kWidth>;

  PQ_INLINE Ring& ring() { return ring_; }

  // For a pipelined loop: takes row `tick`, counting from 0 across polynomials, and leaves row
  // tick - kLatency of the results. Before that row exists, what it leaves must be dropped.
  PQ_INLINE void step(unsigned tick, Values& row) { layers_.step(ring_, tick, row); }

  // Transforms `polynomials` of them, under 2^31 rows in all, and flushes itself. Until the last
  // has come, a result waits for the next two, so size any stream that bypasses the NTT for that.
  template <typename Coefficients>
  PQ_INLINE void run(uint32_t polynomials, Stream<Coefficients>& in, Stream<Coefficients>& out) {
    const uint32_t rows = polynomials * (ring_.length() / kWidth);
    PQ_LOOP(transform_rows)
    for (uint32_t tick = 0; tick != rows + kLatency; ++tick) {
      PQ_FREE_PIPELINE(kDepth);
      const Coefficients given = read_if(tick < rows, in);
      Values row;
      PQ_UNROLLED for (unsigned i = 0; i < kWidth; ++i) row[i] = given[i];
      step(tick, row);
      Coefficients result = Coefficients::zero();
      PQ_UNROLLED for (unsigned i = 0; i < kWidth; ++i) result.put(i, row[i]);
      write_if(tick >= kLatency, out, result);
    }
  }

 private:
  Ring ring_;
  Layers layers_;
};

template <typename Ring, unsigned Butterflies = 1>
using ForwardNtt = Ntt<Ring, Butterflies, NttDirection::kForward>;
template <typename Ring, unsigned Butterflies = 1>
using InverseNtt = Ntt<Ring, Butterflies, NttDirection::kInverse>;

// A stage. `runs` brings what the ring loads, if anything, then counts of polynomials, and last a
// zero. Each run is flushed at its end, which takes about two polynomials' time.
template <typename Ring, unsigned Lanes, NttDirection Direction>
void transform_rows(Stream<Beat>& runs, Stream<Row<Ring::kBits, Lanes>>& in,
                    Stream<Row<Ring::kBits, Lanes>>& out) {
  Ntt<Ring, Lanes / 2, Direction> ntt;
  ntt.ring().load(runs);
  PQ_LOOP(transform_runs)
  for (uint32_t run = low_half(runs.read()); run != 0; run = low_half(runs.read())) {
    ntt.run(run, in, out);
  }
}

// All the runs of a launch that has only one, which may be empty.
PQ_INLINE void write_only_run(Stream<Beat>& runs, uint32_t polynomials) {
  write_if(polynomials != 0, runs, polynomials);
  runs.write(0);
}

}  // namespace kernel
}  // namespace pqaccel
