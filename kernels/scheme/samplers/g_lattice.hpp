// Genise and Micciancio's sampler of cosets of the gadget lattice, for any modulus
// (kernels/interface/rejection_layout.hpp). A row's draws depend on each other, so each step goes
// across all the rows of a block. Signed numbers are held in two's complement.
#pragma once

#include "kernels/sampler/rejection/rounds.hpp"

namespace pqaccel {
namespace kernel {

constexpr unsigned kLatticeRows = layout::kLatticeRows;
// Of a LatticeParameters, all but the first, which gives the digits and the base.
constexpr unsigned kLatticeBeats = beats_of<layout::LatticeParameters>() - 1;

// What lasts from one draw to the next.
struct LatticeMemory {
  Ram<Beat, kLatticeBeats, LatticeMemory, 0> parameters;
  TwoPortRam<uint64_t, kLatticeRows, LatticeMemory, 1> syndromes;
  TwoPortRam<uint64_t, kLatticeRows, LatticeMemory, 2> rest;  // the digits not yet taken
  // The latest w and, above it, the one before. Later, m and the latest z.
  TwoPortRam<Beat, kLatticeRows, LatticeMemory, 3> drawn;
  TwoPortRam<uint64_t, kLatticeRows, LatticeMemory, 4> carry;  // the latest c
  TwoPortRam<uint64_t, layout::kMaxLatticeDigits * kLatticeRows, LatticeMemory, 5> carries;
};

// With k digits, a block takes 2k + 3 passes over its rows. Pass 0 loads the syndromes. Pass i + 1
// takes w_i, which is zero for i = k, and works out c_(i-1). Pass k + 2 keeps m. Pass k + 3 + i
// takes z_i, which is zero for the last, and sends digit i. Most passes also aim the draw of a
// step.
struct LatticePass {
  uint32_t digits, number;

  PQ_INLINE bool exists() const { return number <= 2 * digits + 2; }
  PQ_INLINE bool loads() const { return number == 0; }
  PQ_INLINE bool folds() const { return all_of(number >= 2, number <= digits + 1); }
  PQ_INLINE bool keeps() const { return number == digits + 2; }
  PQ_INLINE bool sends() const { return number > digits + 2; }
  PQ_INLINE uint32_t step() const { return number - (number > digits ? 1 : 0); }
  PQ_INLINE bool aims() const { return all_of(number != digits, step() < 2 * digits); }
  PQ_INLINE bool takes() const { return LatticePass{digits, number - 1}.aims(); }
};

// A LatticeParameters, as one pass needs it.
class LatticeFactors {
 public:
  PQ_INLINE LatticeFactors(const LatticeMemory& memory, unsigned step) {
    constexpr unsigned kFirstStep = kLatticeBeats - sizeof(layout::LatticeParameters::steps) / 8;
    // A pass sends the digit of the step before the one that it aims.
    const unsigned first = kFirstStep + beats_of<layout::LatticeStep>() * step - 1;
    PQ_LOOP(fetch_parameters)
    for (unsigned i = 0; i != kFields; ++i) {
      PQ_PIPELINE;
      fields_.set(i, memory.parameters[i < kModulusDigit ? i : first + i - kModulusDigit]);
    }
  }

  PQ_INLINE uint32_t modulus_digit() const { return low_half(fields_[kModulusDigit]); }

  PQ_INLINE uint64_t fixed(uint32_t integer) const {
    return static_cast<uint64_t>(static_cast<int32_t>(integer)) << point();
  }

  PQ_INLINE uint64_t quotient_by_base(uint64_t integer) const {
    return scaled_product<63, 64, 63>(integer, fields_[kQuotientFactor]) >>
           high_half(fields_[kShifts]) % 16;
  }

  PQ_INLINE uint64_t over_base(uint64_t value) const { return times(value, fields_[kInverseBase]); }

  // Its centre is -(offset + value * the step's factor).
  PQ_INLINE Target target(uint64_t offset, uint64_t value) const {
    const uint64_t center = 0 - offset - times(value, fields_[kFactor]);
    const auto floor = static_cast<uint32_t>(static_cast<int64_t>(center) >> point());
    return {center << (56 - point()) & low_mask(56), fields_[kWidth], fields_[kInverse], 0, floor};
  }

 private:
  enum Field : unsigned {
    kShifts,
    kQuotientFactor,
    kInverseBase,
    kModulusDigit,
    kWidth,
    kInverse,
    kFactor,
    kFields
  };

  PQ_INLINE unsigned point() const { return smaller(low_half(fields_[kShifts]), 56); }

  // Rounded down.
  static PQ_INLINE uint64_t times(uint64_t value, uint64_t factor) {
    constexpr int kBits = layout::kLatticeFactorBits;
    return scaled_product<64, 64, kBits>(value, factor) -
           (value >> 63 != 0 ? factor << (64 - kBits) : 0);
  }

  Registers<Beat, kFields> fields_;
};

// A stage: one pass. `results` brings the last draw's sample for each row. The centres come from
// w_(i-1), then from c_(k-1), and then from m with c_i as their offset.
inline void advance_rows(LatticeMemory& memory, Stream<Beat>& data, Stream<Beat>& results,
                         Stream<Target>& targets, Stream<Beat>& out, uint32_t digits, uint32_t base,
                         uint32_t item, uint32_t number) {
  const LatticePass pass{digits, number};
  if (all_of(item == 0, pass.loads())) load_range(data, memory.parameters, 0, kLatticeBeats);
  const LatticeFactors factors(memory, pass.step());
  const bool has_offset = all_of(number > digits + 1, pass.aims());
  const unsigned offsets = has_offset ? (number - digits - 2) * kLatticeRows : 0;
  const uint32_t radix = base & low_mask(13);
  uint32_t even = 0;
  PQ_LOOP(advance_rows)
  for (unsigned row = 0; row != kLatticeRows; ++row) {
    PQ_PIPELINE_OF(1, 14 + 4 * kWideProductDepth);
    const Beat given = read_if(pass.loads(), data) & low_mask(63);
    const uint32_t result = low_half(read_if(pass.takes(), results)) & -uint32_t{pass.takes()};
    const uint64_t kept = memory.syndromes[row], rest = memory.rest[row];
    const uint64_t offset = memory.carries[offsets + row] & -Beat{has_offset};
    const Beat drawn = memory.drawn[row] & -Beat{all_of(!pass.loads(), !pass.keeps())};
    const uint32_t last = low_half(drawn), before = high_half(drawn);

    const uint64_t syndrome = pass.loads() ? given : kept;
    const uint64_t quotient = factors.quotient_by_base(rest);
    const uint32_t digit = low_half(rest) - low_half(quotient) * radix;
    memory.syndromes.store_if(pass.loads(), row, given);
    memory.rest.store(row, all_of(!pass.folds(), !pass.sends()) ? syndrome : quotient);

    const uint64_t earlier = memory.carry[row] & -Beat{number != 2};
    const uint64_t sum = earlier + factors.fixed(digit - (number == 2 ? last : 0));
    const uint64_t carry = factors.over_base(sum) - factors.fixed(before + 2 * last + result);
    memory.carry.store(row, carry);
    memory.carries.store_if(pass.folds(), (number - 2) * kLatticeRows + row, carry);

    const uint32_t sent = radix * result - before + factors.modulus_digit() * last + digit;
    even = row % 2 == 0 ? sent : even;
    write_if(all_of(pass.sends(), row % 2 == 1), out, join_halves(even, sent));

    const uint32_t latest = pass.sends() ? last : result;
    memory.drawn.store(row, join_halves(latest, pass.sends() ? result : last));
    const uint64_t value = factors.fixed(latest);
    write_if(pass.aims(), targets, factors.target(offset, number == digits + 1 ? carry : value));
  }
}

inline void advance_block(const Outcomes<kLatticeRows>& outcomes, LatticeMemory& memory,
                          Aims<kLatticeRows>& aims, Stream<Beat>& data, Stream<Beat>& out,
                          uint32_t digits, uint32_t base, uint32_t item, uint32_t number,
                          uint32_t drawn, uint32_t aimed) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> results("results");
  Stream<Target, 32> targets("targets");  // its fields may be written that far apart
  PQ_STAGE(send_results(outcomes, results, drawn));
  PQ_STAGE(advance_rows(memory, data, results, targets, out, digits, base, item, number));
  PQ_STAGE(load_targets(targets, aims, aimed));
  PQ_JOIN();
}

template <unsigned Sponges>
void sample_cosets(Stream<Beat>& blocks, Stream<Beat>& header, Stream<Beat>& data,
                   Stream<Beat>& out, uint32_t count) {
  skip_beats(blocks, beats_of<layout::SamplerHeader>());
  const SamplerShape shape(header);
  const Beat sizes = data.read();
  const uint32_t digits = larger(1, smaller(low_half(sizes), layout::kMaxLatticeDigits));
  skip_beats(data, count == 0 ? kLatticeBeats : 0);
  RoundKey key(shape);
  LatticeMemory memory;
  Waiting<kLatticeRows> waiting;
  NoSink sink;
  PQ_LOOP(sample_cosets)
  for (uint32_t item = 0; item < count; ++item) {
    bool complete = true;
    PQ_LOOP(lattice_passes)
    for (LatticePass pass{digits, 0}; pass.exists(); ++pass.number) {
      const uint32_t aimed = pass.aims() ? kLatticeRows : 0;
      advance_block(waiting.outcomes, memory, waiting.aims, data, out, digits, high_half(sizes),
                    item, pass.number, pass.takes() ? kLatticeRows : 0, aimed);
      complete &= run_rounds<GenericRule<CdtBase, false>, Sponges>(
          blocks, key, pass.step() * layout::kMaxRounds, waiting, aimed, false, sink);
    }
    write_status(out, complete ? layout::kOk : layout::kGaveUp);
  }
}

// For sampler_core.
struct LatticeSampler {};

template <unsigned Sponges>
struct SamplerLanes<LatticeSampler, 1, Sponges> {
  static void run_lanes(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 8> blocks("blocks");
    Stream<Beat, 8> header("header");
    Stream<Beat, 512> data("data");
    PQ_STAGE(route_aimed_records(in, blocks, header, data, count));
    PQ_STAGE(sample_cosets<Sponges>(blocks, header, data, out, count));
    PQ_JOIN();
  }
};

}  // namespace kernel
}  // namespace pqaccel
