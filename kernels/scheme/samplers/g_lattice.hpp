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
  Ram<uint64_t, kLatticeRows, LatticeMemory, 1> syndromes;
  TwoPortRam<uint64_t, kLatticeRows, LatticeMemory, 2> rest;  // the digits not yet taken
  // The latest w and, above it, the one before. Later, m and the latest z.
  TwoPortRam<Beat, kLatticeRows, LatticeMemory, 3> drawn;
  TwoPortRam<uint64_t, kLatticeRows, LatticeMemory, 4> carry;  // the latest c
  TwoPortRam<uint64_t, layout::kMaxLatticeDigits * kLatticeRows, LatticeMemory, 5> carries;
};

// The arithmetic between two draws. `results` brings the last draw's sample for each row.
class LatticePass {
 public:
  PQ_INLINE LatticePass(const LatticeMemory& memory, uint32_t digits, uint32_t base)
      : digits_(digits % 64), base_(base & low_mask(13)) {
    const Triple head = fetch(memory, 0);
    const Beat shifts = head[0];
    point_ = smaller(low_half(shifts), 56);
    quotient_shift_ = high_half(shifts) % 16;
    quotient_factor_ = head[1];
    inverse_base_ = head[2];
  }

  static PQ_INLINE void load_syndromes(LatticeMemory& memory, Stream<Beat>& data) {
    PQ_LOOP(load_syndromes)
    for (unsigned row = 0; row != kLatticeRows; ++row) {
      PQ_PIPELINE;
      const Beat syndrome = data.read() & low_mask(63);
      memory.syndromes.store(row, syndrome);
      memory.rest.store(row, syndrome);
      memory.drawn.store(row, 0);
      memory.carry.store(row, 0);
    }
  }

  // With w_i, which is zero past the end, works out c_(i-1).
  PQ_INLINE void fold_perturbation(LatticeMemory& memory, Stream<Beat>& results, unsigned i) const {
    PQ_LOOP(fold_perturbation)
    for (unsigned row = 0; row != kLatticeRows; ++row) {
      PQ_PIPELINE_OF(1, 8 + 3 * kWideProductDepth);
      const uint32_t next = result_if(i < digits_, results);
      const Beat drawn = memory.drawn[row];
      const uint32_t last = low_half(drawn), digit = next_digit(memory, row, i != 0);
      const uint64_t sum = memory.carry[row] + fixed(digit - (i == 1 ? last : 0));
      const uint64_t carry = times(sum, inverse_base_) - fixed(high_half(drawn) + 2 * last + next);
      memory.carry.store_if(i != 0, row, carry);
      memory.carries.store_if(i != 0, (i - 1) * kLatticeRows + row, carry);
      memory.drawn.store(row, join_halves(next, last));
    }
  }

  static PQ_INLINE void keep_multiples(LatticeMemory& memory, Stream<Beat>& results) {
    PQ_LOOP(keep_multiples)
    for (unsigned row = 0; row != kLatticeRows; ++row) {
      PQ_PIPELINE;
      memory.drawn.store(row, low_half(results.read()));
      memory.rest.store(row, memory.syndromes[row]);
    }
  }

  PQ_INLINE void send_digit(LatticeMemory& memory, Stream<Beat>& results, unsigned i,
                            Stream<Beat>& out) const {
    const uint32_t modulus_digit =
        low_half(memory.parameters[place_of(digits_ + 1 + i) + kModulusDigit]);
    uint32_t even = 0;
    PQ_LOOP(send_digit)
    for (unsigned row = 0; row != kLatticeRows; ++row) {
      PQ_PIPELINE_OF(1, 6 + 2 * kWideProductDepth);
      const uint32_t z = result_if(i + 1 < digits_, results);
      const Beat drawn = memory.drawn[row];
      const uint32_t digit = base_ * z - high_half(drawn) + modulus_digit * low_half(drawn) +
                             next_digit(memory, row, true);
      memory.drawn.store(row, join_halves(low_half(drawn), z));
      even = row % 2 == 0 ? digit : even;
      write_if(row % 2 == 1, out, join_halves(even, digit));
    }
  }

  // The centre is minus a factor times w_(i-1), then times c_(k-1), and then minus c_i + m d_i.
  PQ_INLINE void aim(const LatticeMemory& memory, unsigned step, Stream<Target>& targets) const {
    const Triple fields = fetch(memory, place_of(step));
    const Beat width = fields[kWidth], inverse = fields[kInverse], factor = fields[kFactor];
    const unsigned first = (larger(step, digits_ + 1) - digits_ - 1) * kLatticeRows;
    PQ_LOOP(aim_rows)
    for (unsigned row = 0; row != kLatticeRows; ++row) {
      PQ_PIPELINE_OF(1, 10 + kWideProductDepth);
      const uint64_t offset = memory.carries[first + row] & -Beat{step > digits_};
      const uint64_t carry = memory.carry[row], last = fixed(low_half(memory.drawn[row]));
      const uint64_t center = 0 - offset - times(step == digits_ ? carry : last, factor);
      const auto floor = static_cast<uint32_t>(static_cast<int64_t>(center) >> point_);
      targets.write({center << (56 - point_) & low_mask(56), width, inverse, 0, floor});
    }
  }

 private:
  enum Field : unsigned { kWidth, kInverse, kFactor, kModulusDigit, kFields };
  using Triple = Registers<Beat, 3>;

  static PQ_INLINE unsigned place_of(unsigned step) {
    return kLatticeBeats - sizeof(layout::LatticeParameters::steps) / 8 + kFields * step;
  }

  static PQ_INLINE Triple fetch(const LatticeMemory& memory, unsigned first) {
    Triple beats;
    PQ_LOOP(fetch_parameters)
    for (unsigned i = 0; i != 3; ++i) {
      PQ_PIPELINE;
      beats.set(i, memory.parameters[first + i]);
    }
    return beats;
  }

  static PQ_INLINE uint32_t result_if(bool drawn, Stream<Beat>& results) {
    return low_half(read_if(drawn, results)) & -uint32_t{drawn};
  }

  // Rounded down.
  static PQ_INLINE uint64_t times(uint64_t value, uint64_t factor) {
    constexpr int kBits = layout::kLatticeFactorBits;
    return scaled_product<64, 64, kBits>(value, factor) -
           (value >> 63 != 0 ? factor << (64 - kBits) : 0);
  }

  PQ_INLINE uint64_t fixed(uint32_t integer) const {
    return static_cast<uint64_t>(static_cast<int32_t>(integer)) << point_;
  }

  PQ_INLINE uint32_t next_digit(LatticeMemory& memory, unsigned row, bool takes) const {
    const uint64_t rest = memory.rest[row];
    const uint64_t quotient = scaled_product<63, 64, 63>(rest, quotient_factor_) >> quotient_shift_;
    memory.rest.store_if(takes, row, quotient);
    return low_half(rest) - low_half(quotient) * base_;
  }

  uint32_t digits_;
  uint32_t base_;
  uint32_t point_;
  uint32_t quotient_shift_;
  uint64_t quotient_factor_;
  uint64_t inverse_base_;
};

// A stage: takes in the draw before `step`, and aims that one. The last step, 2k, draws nothing.
inline void advance_rows(LatticeMemory& memory, Stream<Beat>& data, Stream<Beat>& results,
                         Stream<Target>& targets, Stream<Beat>& out, uint32_t digits, uint32_t base,
                         uint32_t item, uint32_t step) {
  if (all_of(item == 0, step == 0)) load_range(data, memory.parameters, 0, kLatticeBeats);
  const LatticePass pass(memory, digits, base);
  if (step == 0) {
    pass.load_syndromes(memory, data);
  } else if (step <= digits) {
    PQ_LOOP(perturb)
    for (unsigned i = step - 1; i != step + (step == digits ? 1 : 0); ++i) {
      pass.fold_perturbation(memory, results, i);
    }
  } else {
    if (step == digits + 1) pass.keep_multiples(memory, results);
    const unsigned end = step == 2 * digits ? digits : step - digits - 1;
    PQ_LOOP(solve)
    for (unsigned i = larger(step - digits, 2) - 2; i != end; ++i) {
      pass.send_digit(memory, results, i, out);
    }
  }
  if (step != 2 * digits) pass.aim(memory, step, targets);
}

inline void advance_block(const Outcomes<kLatticeRows>& outcomes, LatticeMemory& memory,
                          Aims<kLatticeRows>& aims, Stream<Beat>& data, Stream<Beat>& out,
                          uint32_t digits, uint32_t base, uint32_t item, uint32_t step,
                          uint32_t drawn, uint32_t aimed) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> results("results");
  Stream<Target, 8> targets("targets");
  PQ_STAGE(send_results(outcomes, results, drawn));
  PQ_STAGE(advance_rows(memory, data, results, targets, out, digits, base, item, step));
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
    PQ_LOOP(draw_steps)
    for (uint32_t step = 0; step <= 2 * digits; ++step) {
      const uint32_t aimed = step == 2 * digits ? 0 : kLatticeRows;
      advance_block(waiting.outcomes, memory, waiting.aims, data, out, digits, high_half(sizes),
                    item, step, step == 0 ? 0 : kLatticeRows, aimed);
      complete &= run_rounds<GenericRule<CdtBase, false>, Sponges>(
          blocks, key, step * layout::kMaxRounds, waiting, aimed, false, sink);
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
