// Every product in ML-DSA is a matrix of spectra, with k rows, times a vector:
//
//   operands -> transform_rows -> multiply_rows -> transform_rows
#pragma once

#include "kernels/arith/ntt.hpp"
#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using Ring = NttRing<kQ, kN, kMlDsaRoot>;
constexpr NttDirection kForward = NttDirection::kForward;
constexpr NttDirection kInverse = NttDirection::kInverse;

// An order says where an item's matrix is stored, and whether it is new and has yet to arrive.
PQ_INLINE Beat order_of(uint32_t address, bool is_new) {
  return join_halves(address, is_new ? 1 : 0);
}
PQ_INLINE bool has_new_key(Beat order) { return high_half(order) != 0; }

// Room for `Keys` matrices of the largest set, each k * kN / Lanes words of every column.
template <unsigned Lanes, unsigned Columns, unsigned Keys, unsigned Id = 0>
using StoredColumns =
    TwoPortBanks<Residues<Lanes>, Columns, Keys * kLargest.k * kN / Lanes, Residues<Lanes>, Id>;

// For matrices that are used once.
template <unsigned Lanes>
struct NoColumns {
  PQ_INLINE Residues<Lanes> at(unsigned /*column*/, unsigned /*address*/) const {
    return Residues<Lanes>::zero();
  }
  PQ_INLINE void store_if(bool /*enabled*/, unsigned /*column*/, unsigned /*address*/,
                          Residues<Lanes> /*row*/) {}
};

// A stage: a row of a product in every cycle, from a multiplier for each lane of each column. It
// reads `width` spectra for each item, and writes k, and their run. A new matrix is used and stored
// as `columns` bring it. The next vector loads during a product, which therefore waits for it.
template <unsigned Lanes, typename Stored, typename... Rows>
void multiply_rows(Stored& stored, Stream<Beat>& orders, Stream<Residues<Lanes>>& vectors,
                   Stream<Beat>& runs, Stream<Residues<Lanes>>& products, uint32_t k,
                   uint32_t width, uint32_t count, Stream<Rows>&... columns) {
  constexpr unsigned kColumns = sizeof...(Rows), kRows = kN / Lanes;
  constexpr unsigned kSumBits = 2 * kQBits + log2_ceil(kColumns);
  TwoPortBanks<Residues<Lanes>, kColumns, 2 * kRows, Stored> held;
  write_only_run(runs, count * k);
  // In step s, product s - 1 takes the first rows and vector s the last.
  const uint32_t step_rows = larger(k, width) * kRows, load_from = step_rows - width * kRows;
  const uint32_t total = width * kRows + count * step_rows;
  uint32_t step = 0, at = load_from;
  Beat order = 0;
  PQ_LOOP(multiply_rows)
  for (uint32_t i = 0; i != total; ++i) {
    PQ_PIPELINE_OF(1, 18);
    const bool multiplies = all_of(step != 0, at < k * kRows);
    const bool loads = all_of(step != count, at >= load_from);
    const bool starts = all_of(step != 0, at == 0);
    const Beat next_order = read_if(starts, orders);
    order = starts ? next_order : order;
    const bool is_new = all_of(multiplies, has_new_key(order));
    const Residues<Lanes> given = read_if(loads, vectors);
    Registers<Residues<Lanes>, kColumns> arriving;
    read_each(is_new ? (1U << width) - 1 : 0, arriving, columns...);

    const unsigned address = low_half(order) + (multiplies ? at : at % kRows);
    Registers<Uint<kSumBits>, Lanes> sums;
    sums.fill(0);
    PQ_UNROLLED for (unsigned j = 0; j < kColumns; ++j) {
      const Residues<Lanes> old = stored.at(j, address);
      const Residues<Lanes> factors = held.at(j, (step + 1) % 2 * kRows + at % kRows);
      stored.store_if(is_new, j, address, arriving[j]);
      held.store_if(all_of(loads, j == (at - load_from) / kRows), j, step % 2 * kRows + at % kRows,
                    given);
      // Unused columns hold no values, and in Verilog an unknown times zero is unknown.
      const uint32_t used = -uint32_t{j < width};
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const uint32_t fresh = arriving[j][lane], kept = old[lane], entry = is_new ? fresh : kept;
        sums[lane] += Uint<kQBits>(entry & used) * Uint<kQBits>(factors[lane] & used);
      }
    }
    auto product = Residues<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      product.put(lane, FixedModulus<kQ, kSumBits>().reduce(sums[lane]));
    }
    write_if(multiplies, products, product);
    step += at + 1 == step_rows ? 1 : 0;
    at = next_below(at, step_rows);
  }
}

// The same as a stage that shares no memory, for a pipeline that runs once.
template <unsigned Lanes, typename Stored, typename... Rows>
void multiply_alone(Stream<Beat>& orders, Stream<Residues<Lanes>>& vectors, Stream<Beat>& runs,
                    Stream<Residues<Lanes>>& products, uint32_t k, uint32_t width, uint32_t count,
                    Stream<Rows>&... columns) {
  Stored stored;
  multiply_rows<Lanes>(stored, orders, vectors, runs, products, k, width, count, columns...);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
