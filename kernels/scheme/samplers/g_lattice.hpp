// Genise and Micciancio's sampler of cosets of the gadget lattice, for any modulus
// (kernels/interface/rejection_layout.hpp). A row's draws depend on each other, so each step goes
// across all the rows of a block. Signed numbers are held in two's complement.
#pragma once

#include "kernels/sampler/rejection/rounds.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Sponges>
class LatticeBlock {
 public:
  PQ_INLINE LatticeBlock(const SamplerShape& shape, Stream<Beat>& data) : key_(shape) {
    const Beat sizes = data.read();
    digits_ = larger(1, smaller(low_half(sizes), layout::kMaxLatticeDigits));
    base_ = high_half(sizes) & low_mask(13);
    const Beat shifts = data.read();
    point_ = smaller(low_half(shifts), 56);
    quotient_shift_ = high_half(shifts) % 16;
    quotient_factor_ = data.read();
    inverse_base_ = data.read();
    skip_beats(data, kHeadBeats - 4);
    load_range(data, steps_, 0, kStepBeats);
  }

  PQ_INLINE void run(Stream<Beat>& blocks, Stream<Beat>& data, Stream<Beat>& out) {
    complete_ = true;
    PQ_LOOP(load_syndromes)
    for (unsigned row = 0; row != kRows; ++row) {
      PQ_PIPELINE;
      const Beat syndrome = data.read() & low_mask(63);
      syndromes_.store(row, syndrome);
      rest_.store(row, syndrome);
      before_.store(row, 0);
      last_.store(row, 0);
      carry_.store(row, 0);
    }
    PQ_LOOP(perturb)
    for (unsigned i = 0; i <= digits_; ++i) {
      if (i < digits_) draw(blocks, i);
      fold_perturbation(i);
    }
    draw(blocks, digits_);
    PQ_LOOP(keep_multiples)
    for (unsigned row = 0; row != kRows; ++row) {
      PQ_PIPELINE;
      last_.store(row, low_half(waiting_.result(row)));
      before_.store(row, 0);
      rest_.store(row, syndromes_[row]);
    }
    PQ_LOOP(solve)
    for (unsigned i = 0; i < digits_; ++i) {
      if (i + 1 < digits_) draw(blocks, digits_ + 1 + i);
      send_digit(i, out);
    }
    write_status(out, complete_ ? layout::kOk : layout::kGaveUp);
  }

 private:
  enum Field : unsigned { kWidth, kInverse, kFactor, kModulusDigit, kFields };
  static constexpr unsigned kRows = layout::kLatticeRows;
  static constexpr unsigned kHeadBeats = 8;
  static constexpr unsigned kStepBeats = beats_of<layout::LatticeParameters>() - kHeadBeats;

  PQ_INLINE Beat field(unsigned step, Field which) const { return steps_[kFields * step + which]; }

  // Rounded down.
  static PQ_INLINE uint64_t times(uint64_t value, uint64_t factor) {
    constexpr int kBits = layout::kLatticeFactorBits;
    return scaled_product<64, 64, kBits>(value, factor) -
           (value >> 63 != 0 ? factor << (64 - kBits) : 0);
  }

  PQ_INLINE uint64_t fixed(uint32_t integer) const {
    return static_cast<uint64_t>(static_cast<int32_t>(integer)) << point_;
  }

  PQ_INLINE uint32_t next_digit(unsigned row) {
    const uint64_t rest = rest_[row];
    const uint64_t quotient = scaled_product<63, 64, 63>(rest, quotient_factor_) >> quotient_shift_;
    rest_.store(row, quotient);
    return low_half(rest) - low_half(quotient) * base_;
  }

  // The centre is minus a factor times w_(i-1), then times c_(k-1), and then minus c_i + m d_i.
  PQ_SHARED void draw(Stream<Beat>& blocks, unsigned step) {
    PQ_HLS(INLINE off);
    Registers<Beat, kModulusDigit> fields;
    PQ_LOOP(read_step)
    for (unsigned i = 0; i < kModulusDigit; ++i) {
      PQ_PIPELINE;
      fields.set(i, field(step, static_cast<Field>(i)));
    }
    const Beat width = fields[kWidth], inverse = fields[kInverse], factor = fields[kFactor];
    PQ_LOOP(aim_rows)
    for (unsigned row = 0; row != kRows; ++row) {
      PQ_PIPELINE_OF(1, 10 + kWideProductDepth);
      const uint64_t offset = step > digits_ ? carries_[(step - digits_ - 1) * kRows + row] : 0;
      const uint64_t center =
          0 - offset - times(step == digits_ ? carry_[row] : fixed(last_[row]), factor);
      const auto floor = static_cast<uint32_t>(static_cast<int64_t>(center) >> point_);
      waiting_.aim(row, {center << (56 - point_) & low_mask(56), width, inverse, 0, floor});
    }
    NoSink sink;
    complete_ &= run_rounds<GenericRule<CdtBase, false>, Sponges>(
        blocks, key_, step * layout::kMaxRounds, waiting_, kRows, false, sink);
  }

  // With w_i drawn, or zero past the end, works out c_(i-1).
  PQ_INLINE void fold_perturbation(unsigned i) {
    PQ_LOOP(fold_perturbation)
    for (unsigned row = 0; row != kRows; ++row) {
      PQ_PIPELINE_OF(1, 8 + 3 * kWideProductDepth);
      const uint32_t next = i < digits_ ? low_half(waiting_.result(row)) : 0;
      const uint32_t last = last_[row];
      if (i != 0) {
        const uint64_t sum = carry_[row] + fixed(next_digit(row) - (i == 1 ? last : 0));
        const uint64_t carry = times(sum, inverse_base_) - fixed(before_[row] + 2 * last + next);
        carry_.store(row, carry);
        carries_.store((i - 1) * kRows + row, carry);
      }
      before_.store(row, last);
      last_.store(row, next);
    }
  }

  PQ_INLINE void send_digit(unsigned i, Stream<Beat>& out) {
    const uint32_t modulus_digit = low_half(field(digits_ + 1 + i, kModulusDigit));
    uint32_t held = 0;
    PQ_LOOP(send_digit)
    for (unsigned row = 0; row != kRows; ++row) {
      PQ_PIPELINE_OF(1, 6 + 2 * kWideProductDepth);
      const uint32_t z = i + 1 < digits_ ? low_half(waiting_.result(row)) : 0;
      const uint32_t digit =
          base_ * z - before_[row] + modulus_digit * last_[row] + next_digit(row);
      before_.store(row, z);
      write_if(row % 2 == 1, out, join_halves(held, digit));
      held = digit;
    }
  }

  RoundKey key_;
  uint32_t digits_;
  uint32_t base_;
  uint32_t point_;
  uint32_t quotient_shift_;
  uint64_t quotient_factor_;
  uint64_t inverse_base_;
  bool complete_;
  Ram<Beat, kStepBeats, LatticeBlock, 0> steps_;
  Ram<uint64_t, kRows, LatticeBlock, 1> syndromes_;
  Ram<uint64_t, kRows, LatticeBlock, 2> rest_;    // the digits not yet taken
  Ram<uint32_t, kRows, LatticeBlock, 3> last_;    // the latest w, and then m
  Ram<uint32_t, kRows, LatticeBlock, 4> before_;  // the w before it, and then the latest z
  Ram<uint64_t, kRows, LatticeBlock, 5> carry_;   // the latest c
  Ram<uint64_t, layout::kMaxLatticeDigits * kRows, LatticeBlock, 6> carries_;
  Waiting<kRows> waiting_;
};

template <unsigned Sponges>
void sample_cosets(Stream<Beat>& blocks, Stream<Beat>& header, Stream<Beat>& data,
                   Stream<Beat>& out, uint32_t count) {
  skip_beats(blocks, beats_of<layout::SamplerHeader>());
  const SamplerShape shape(header);
  LatticeBlock<Sponges> block(shape, data);
  PQ_LOOP(sample_cosets)
  for (uint32_t item = 0; item < count; ++item) block.run(blocks, data, out);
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
