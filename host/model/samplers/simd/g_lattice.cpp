// The G-lattice sampler. The draws are vectorised across a block's rows; the few operations between
// them are scalar.
#include "host/model/samplers/simd/rejection_rounds.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

using layout::kLatticeRows;
using layout::kMaxLatticeDigits;

struct LatticeRecord {
  layout::SamplerInput input;
  uint64_t syndromes[kLatticeRows];
};

struct CosetWork {
  uint16_t digits[kMaxLatticeDigits][kLatticeRows];
  uint32_t draws[2 * kMaxLatticeDigits + 1][kLatticeRows];  // of each step
  uint64_t carries[kMaxLatticeDigits][kLatticeRows];
  bool gave_up;
};

// Signed values are in two's complement, so that every overflow is defined.
class CosetArithmetic {
 public:
  explicit CosetArithmetic(const layout::LatticeParameters& lattice)
      : lattice_(lattice), k_(lattice.digits) {}

  void split(const LatticeRecord& record, CosetWork& work) const {
    __extension__ using Wide = unsigned __int128;
    for (size_t row = 0; row < kLatticeRows; ++row) {
      uint64_t rest = record.syndromes[row];
      for (size_t i = 0; i < k_; ++i) {
        const uint64_t quotient =
            static_cast<uint64_t>(Wide{2 * rest} * lattice_.quotient_factor >> 64) >>
            lattice_.quotient_shift;
        work.digits[i][row] = static_cast<uint16_t>(rest - quotient * lattice_.base);
        rest = quotient;
      }
    }
  }

  // c_i = (c_(i-1) + u_i - p_i) / b, once the perturbation has been drawn.
  void carry(CosetWork& work) const {
    for (size_t i = 0; i < k_; ++i) {
      for (size_t row = 0; row < kLatticeRows; ++row) {
        const uint32_t w = work.draws[i][row];
        const uint32_t neighbours =
            (i > 0 ? work.draws[i - 1][row] : 0) + (i + 1 < k_ ? work.draws[i + 1][row] : 0);
        const uint64_t before = i > 0 ? work.carries[i - 1][row] : 0 - widen(w);
        work.carries[i][row] = scaled(before + widen(work.digits[i][row]), lattice_.inverse_base) -
                               widen(2 * w + neighbours);
      }
    }
  }

  // Leaves the centres' floors in the step's draws.
  void aim(size_t step, CosetWork& work, Unsampled& block) const {
    const layout::LatticeStep& constants = lattice_.steps[step];
    for (size_t row = 0; row < kLatticeRows; ++row) {
      const uint64_t center = 0 - minus_center(step, work, row);
      work.draws[step][row] = static_cast<uint32_t>(static_cast<int64_t>(center) >> lattice_.point);
      block.centers[row] = center << (64 - lattice_.point) >> 8;
    }
    for (size_t row = 0; row < kLatticeRows; row += kLanes64) {
      store(block.widths + row, splat64(constants.width));
      store(block.inverses + row, splat64(constants.inverse));
      store(block.scales + row, U64{});
    }
    block.start(kLatticeRows);
  }

  void write(const CosetWork& work, int32_t* out) const {
    for (size_t i = 0; i < k_; ++i) {
      const size_t step = k_ + 1 + i;
      const auto modulus_digit = static_cast<uint32_t>(lattice_.steps[step].modulus_digit);
      for (size_t row = 0; row < kLatticeRows; ++row) {
        uint32_t digit = work.digits[i][row] + modulus_digit * work.draws[k_][row];
        if (i + 1 < k_) digit += lattice_.base * work.draws[step][row];
        if (i > 0) digit -= work.draws[step - 1][row];
        *out++ = static_cast<int32_t>(digit);
      }
    }
    store(out, layout::StatusWord{work.gave_up ? layout::kGaveUp : layout::kOk, {}});
  }

 private:
  uint64_t widen(uint32_t integer) const {
    return static_cast<uint64_t>(int64_t{static_cast<int32_t>(integer)}) << lattice_.point;
  }

  static uint64_t scaled(uint64_t value, uint64_t factor) {
    __extension__ using Wide = __int128;
    return static_cast<uint64_t>(Wide{static_cast<int64_t>(value)} * factor >>
                                 layout::kLatticeFactorBits);
  }

  uint64_t minus_center(size_t step, const CosetWork& work, size_t row) const {
    const uint64_t factor = lattice_.steps[step].factor;
    if (step == 0) return 0;
    if (step < k_) return scaled(widen(work.draws[step - 1][row]), factor);
    if (step == k_) return scaled(work.carries[k_ - 1][row], factor);
    return work.carries[step - k_ - 1][row] + scaled(widen(work.draws[k_][row]), factor);
  }

  const layout::LatticeParameters& lattice_;
  size_t k_;
};

void cosets(const LatticePlan& plan, const layout::SamplerInput* in, int32_t* out, size_t count) {
  const auto* records = reinterpret_cast<const LatticeRecord*>(in);
  const size_t out_numbers = size_t{plan.draws.header.output_words} * layout::kWordBytes / 4;
  const CosetArithmetic arithmetic(plan.lattice);
  const ScratchArray<Unsampled> blocks(smaller(kBlocksAtOnce, count));
  const ScratchArray<CosetWork> work(smaller(kBlocksAtOnce, count));
  for (size_t first = 0; first < count; first += kBlocksAtOnce) {
    const size_t together = smaller(kBlocksAtOnce, count - first);
    for (size_t i = 0; i < together; ++i) {
      arithmetic.split(records[first + i], work[i]);
      blocks[i].block = records[first + i].input.block;
      work[i].gave_up = false;
    }
    for (size_t step = 0; step < 2 * plan.lattice.digits; ++step) {
      for (size_t i = 0; i < together; ++i) {
        if (step == plan.lattice.digits) arithmetic.carry(work[i]);
        arithmetic.aim(step, work[i], blocks[i]);
      }
      sample_in_rounds(plan.draws, step * layout::kMaxRounds, blocks.data(), together);
      for (size_t i = 0; i < together; ++i) {
        work[i].gave_up |= blocks[i].count != 0;
        for (size_t row = 0; row < kLatticeRows; ++row) {
          work[i].draws[step][row] += blocks[i].samples[row];
        }
      }
    }
    for (size_t i = 0; i < together; ++i)
      arithmetic.write(work[i], out + (first + i) * out_numbers);
  }
}

}  // namespace
}  // namespace PQACCEL_UNIT

const LatticeRoutines LatticeRoutines::PQACCEL_UNIT{PQACCEL_UNIT::cosets};

}  // namespace pqaccel::model
