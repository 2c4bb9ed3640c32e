// The stages that signing and verification share: the commitment's input, the challenge, and
// products by it.
#pragma once

#include "kernels/sampler/challenge.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// A stage. Writes the job of each commitment's hash, and its input.
template <typename Set>
void request_commitments(Stream<Beat>& digests, Stream<Beat>& highs, Stream<Beat>& jobs,
                         uint32_t count) {
  PQ_LOOP(request_commitments)
  for (uint32_t item = 0; item != count; ++item) {
    jobs.write(hash_job(kShake256, kCommitmentInputBytes, kSeedBeats) | kFlushHash);
    jobs.write(domain<Set>(layout::kTeslaTagCommitment));
    copy_beats(digests, jobs, kDigestBeats);
    copy_beats(highs, jobs, kHighPartBeats);
  }
  jobs.write(kEndOfHashes);
}

constexpr Beat kChallengeJob = hash_job(kShake256, 8 * kSeedBeats, kShake256RateBeats);

// x has order 2n, so a term +-x^k is an exponent below 2n. A challenge is two rows of them: the
// terms of even index, and those of odd.
constexpr unsigned kExponentBits = log2_ceil(2 * kN);
template <typename Set>
using Exponents = Row<kExponentBits, divide_up(Set::kOmega, 2)>;

// A stage. `coins` brings the first block of each challenge's hash.
template <typename Set>
void encode_challenges(Stream<Beat>& coins, Stream<Exponents<Set>>& even_terms,
                       Stream<Exponents<Set>>& odd_terms, uint32_t count) {
  Ram<Beat, kShake256RateBeats, Exponents<Set>> block;
  PQ_LOOP(encode_challenges)
  for (uint32_t item = 0; item != count; ++item) {
    load_range(coins, block, 0, kShake256RateBeats);
    Challenge<kN, Set::kOmega> challenge;
    challenge.encode(block, 0);
    Exponents<Set> even = Exponents<Set>::zero(), odd = even;
    PQ_UNROLLED for (unsigned i = 0; i < Set::kOmega; ++i) {
      PQ_HLS(UNROLL);
      (i % 2 == 0 ? even : odd).put(i / 2, challenge.exponent(i));
    }
    even_terms.write(even);
    odd_terms.write(odd);
  }
}

// The terms to add in a cycle, so as to keep up with a multiplier. Fewer than three would save
// little, and every round of signing would wait long for its last product.
template <typename Set, typename Multiplier>
constexpr unsigned term_lanes() {
  return larger(3, divide_up(Set::kOmega, Multiplier::kCycles / kPairs));
}

// A stage. Reads the columns of some polynomials, and multiplies them all by each challenge, with
// no multiplier. Each lane adds one term to two neighbouring columns, from two RAMs of its own.
// They hold the even and the odd columns of the polynomials and then of their negations. `Rows` has
//
//   Column, Products              rows: a field for each polynomial, and two for each
//   field(column, row, negated)   the unsigned value that stands for a coefficient
//   product(sum)                  what a sum of omega such values gives
template <typename Set, typename Rows, unsigned Lanes>
void multiply_by_challenges(Stream<Beat>& columns, Stream<Exponents<Set>>& even_terms,
                            Stream<Exponents<Set>>& odd_terms,
                            Stream<typename Rows::Products>& products, uint32_t count) {
  using Column = typename Rows::Column;
  using Sum = Uint<Column::kFieldBits + bit_length(Set::kOmega)>;
  constexpr unsigned kSums = 2 * Column::kLanes, kSteps = divide_up(Set::kOmega, Lanes);
  TwoPortBanks<Column, 2 * Lanes, kN, Rows> copies;
  Column negated = Column::zero();  // of the column before, which goes to the other bank
  PQ_LOOP(copy_columns)
  for (unsigned i = 0; i != kN + 1; ++i) {
    PQ_PIPELINE_OF(1, 4);
    const Beat given = read_if(i != kN, columns);
    Column plain = Column::zero(), next = plain;
    PQ_UNROLLED for (unsigned row = 0; row < Column::kLanes; ++row) {
      plain.put(row, Rows::field(given, row, false));
      next.put(row, Rows::field(given, row, true));
    }
    PQ_UNROLLED for (unsigned bank = 0; bank < 2 * Lanes; ++bank) {
      const bool is_plain = i % 2 == bank % 2;
      copies.store_if(i != (is_plain ? kN : 0), bank, (is_plain ? i : kN + i - 1) / 2,
                      Column::either(is_plain, plain, negated));
    }
    negated = next;
  }

  Exponents<Set> even = Exponents<Set>::zero(), odd = even;
  Registers<Sum, kSums> sums;
  sums.fill(0);
  unsigned step = 0;
  PQ_LOOP(add_terms)
  for (uint32_t pair = 0; pair != count * kPairs;) {
    PQ_PIPELINE_OF(1, 4 + log2_ceil(Lanes) + Rows::kProductDepth);
    const bool starts = all_of(pair % kPairs == 0, step == 0), ends = step == kSteps - 1;
    const Exponents<Set> next_even = read_if(starts, even_terms);
    const Exponents<Set> next_odd = read_if(starts, odd_terms);
    even = Exponents<Set>::either(starts, next_even, even);
    odd = Exponents<Set>::either(starts, next_odd, odd);
    Registers<uint64_t, kSums> added;
    added.fill(0);
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const unsigned term = (kSteps == 1 ? 0 : step * Lanes) + lane;
      const unsigned at = smaller(term, Set::kOmega - 1) / 2;
      const unsigned first =
          2 * (pair % kPairs) - Exponents<Set>::either(term % 2 == 0, even, odd)[at];
      const uint32_t used = term < Set::kOmega ? ~0U : 0;
      const Column at_even = copies.at(2 * lane, (first + 1) / 2 % kN);
      const Column at_odd = copies.at(2 * lane + 1, first / 2 % kN);
      PQ_UNROLLED_ALWAYS for (unsigned side = 0; side < 2; ++side) {
        const Column column = Column::either(first % 2 == side, at_even, at_odd);
        PQ_UNROLLED_ALWAYS for (unsigned row = 0; row < Column::kLanes; ++row) {
          added[2 * row + side] += column[row] & used;
        }
      }
    }
    typename Rows::Products result = Rows::Products::zero();
    PQ_UNROLLED_ALWAYS for (unsigned i = 0; i < kSums; ++i) {
      sums[i] = Sum((kSteps == 1 ? 0 : once_known(added[i], uint64_t{sums[i]})) + added[i]);
      result.put(i, Rows::product(sums[i]));
      sums[i] = ends ? Sum(0) : sums[i];
    }
    write_if(ends, products, result);
    pair += ends ? 1 : 0;
    step = ends ? 0 : step + 1;
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
