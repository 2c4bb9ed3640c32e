// The two ways to multiply by the ring's a1 and a2. Each is a type with
//
//   kCycles   about what an operand takes
//   static void multiply(Stream<Pair>& operands, Stream<Pair>& first, Stream<Pair>& second,
//                        uint32_t count)
//
// which reads a1, a2 and `count` polynomials b, and writes each a1 * b and a2 * b. A product may
// wait for the next four operands.
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

template <typename Set>
using Ring = NttRing<Set::kQ, kN, Set::kPsi>;

// A stage. The forward transform takes a1 and a2 as well.
inline void announce_runs(Stream<Beat>& forward_runs, Stream<Beat>& first_runs,
                          Stream<Beat>& second_runs, uint32_t count) {
  write_only_run(forward_runs, 2 + count);
  write_only_run(first_runs, count);
  write_only_run(second_runs, count);
}

// A stage.
template <typename Set>
void multiply_spectra(Stream<Pair<Set>>& spectra, Stream<Pair<Set>>& first,
                      Stream<Pair<Set>>& second, uint32_t count) {
  TwoPortBanks<Pair<Set>, 2, kPairs, Ring<Set>> factors;
  PQ_LOOP(keep_ring)
  for (unsigned i = 0; i != 2 * kPairs; ++i) {
    PQ_PIPELINE_OF(1, 12);
    const Pair<Set> a = spectra.read();
    const Pair<Set> scaled = pair_of<Set>(Ring<Set>::factor_of(a[0]), Ring<Set>::factor_of(a[1]));
    factors.store_if(i < kPairs, 0, i % kPairs, scaled);
    factors.store_if(i >= kPairs, 1, i % kPairs, scaled);
  }
  PQ_LOOP(multiply_spectra)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE_OF(1, 13);
    const Pair<Set> b = spectra.read();
    const Pair<Set> a1 = factors.at(0, i % kPairs), a2 = factors.at(1, i % kPairs);
    first.write(pair_of<Set>(Ring<Set>::multiply(b[0], a1[0]), Ring<Set>::multiply(b[1], a1[1])));
    second.write(pair_of<Set>(Ring<Set>::multiply(b[0], a2[0]), Ring<Set>::multiply(b[1], a2[1])));
  }
}

template <typename Set>
struct ByNtt {
  static constexpr unsigned kCycles = kPairs;

  static void multiply(Stream<Pair<Set>>& operands, Stream<Pair<Set>>& first,
                       Stream<Pair<Set>>& second, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 2> forward_runs("forward_runs");
    Stream<Beat, 2> first_runs("first_runs");
    Stream<Beat, 2> second_runs("second_runs");
    Stream<Pair<Set>, 128> spectra("spectra");
    Stream<Pair<Set>, 32> first_spectra("first_spectra");
    Stream<Pair<Set>, 32> second_spectra("second_spectra");
    PQ_STAGE(announce_runs(forward_runs, first_runs, second_runs, count));
    PQ_STAGE(transform_rows<Ring<Set>, 2, NttDirection::kForward>(forward_runs, operands, spectra));
    PQ_STAGE(multiply_spectra<Set>(spectra, first_spectra, second_spectra, count));
    PQ_STAGE(
        transform_rows<Ring<Set>, 2, NttDirection::kInverse>(first_runs, first_spectra, first));
    PQ_STAGE(
        transform_rows<Ring<Set>, 2, NttDirection::kInverse>(second_runs, second_spectra, second));
    PQ_JOIN();
  }
};

// A stage. Each beat of `columns` has a coefficient of both products.
template <typename Set, unsigned Lanes>
void multiply_columns(Stream<Pair<Set>>& operands, Stream<Beat>& columns, uint32_t count) {
  Comba<CombaModulus<Set>, kN, Lanes, 2> comba;
  Ram<typename Pair<Set>::Packed, kPairs, CombaModulus<Set>> first;
  PQ_LOOP(keep_a1)
  for (unsigned i = 0; i != kPairs; ++i) {
    PQ_PIPELINE;
    first.store(i, operands.read().packed);
  }
  Pair<Set> a2 = Pair<Set>::zero();
  PQ_LOOP(load_ring)
  for (unsigned i = 0; i != kN; ++i) {
    PQ_PIPELINE;
    const Pair<Set> a1{first[i / 2]}, next = read_if(i % 2 == 0, operands);
    comba.store_a(i, i % 2 == 0 ? join_halves(a1[0], next[0]) : join_halves(a1[1], a2[1]));
    a2 = next;
  }
  PQ_LOOP(ring_products)
  for (uint32_t item = 0; item != count; ++item) {
    PQ_LOOP(load_operand)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE;
      const Pair<Set> b = operands.read();
      comba.store_b(i, join_halves(b[0], b[1]));
    }
    comba.multiply(kN, CombaModulus<Set>(), columns);
  }
}

// A stage.
template <typename Set>
void pair_columns(Stream<Beat>& columns, Stream<Pair<Set>>& first, Stream<Pair<Set>>& second,
                  uint32_t count) {
  Beat last = 0;
  PQ_LOOP(pair_columns)
  for (uint32_t i = 0; i != count * kN; ++i) {
    PQ_PIPELINE;
    const Beat column = columns.read();
    write_if(i % 2 != 0, first, pair_of<Set>(low_half(last), low_half(column)));
    write_if(i % 2 != 0, second, pair_of<Set>(high_half(last), high_half(column)));
    last = column;
  }
}

// The thesis's datapath. `Lanes` is a power of two up to 512.
template <typename Set, unsigned Lanes>
struct ByComba {
  static constexpr unsigned kCycles = 2 * kN * kN / Lanes;

  static void multiply(Stream<Pair<Set>>& operands, Stream<Pair<Set>>& first,
                       Stream<Pair<Set>>& second, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 64> columns("columns");
    PQ_STAGE(multiply_columns<Set, Lanes>(operands, columns, count));
    PQ_STAGE(pair_columns<Set>(columns, first, second, count));
    PQ_JOIN();
  }
};

// Passes a1 and a2 from their record to a multiplier.
template <typename Set>
PQ_INLINE void forward_ring(Stream<Beat>& ring, Stream<Pair<Set>>& operands) {
  PQ_LOOP(forward_ring)
  for (unsigned i = 0; i != kRingBeats; ++i) {
    PQ_PIPELINE;
    const Beat beat = ring.read();
    operands.write(pair_of<Set>(low_half(beat), high_half(beat)));
  }
}

// A stage. Gives a multiplier the ring, and then each packed mask or response.
template <typename Set>
void unpack_operands(Stream<Beat>& ring, Stream<Beat>& packed, Stream<Pair<Set>>& operands,
                     Stream<FieldPair<Set>>& fields, uint32_t count) {
  forward_ring<Set>(ring, operands);
  BitUnpacker<2 * Set::kZBits> unpacker;
  PQ_LOOP(unpack_operands)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE_OF(1, 5);
    const FieldPair<Set> pair{unpacker.read(packed)};
    fields.write(pair);
    operands.write(pair_of<Set>(residue_of<Set>(pair[0]), residue_of<Set>(pair[1])));
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
