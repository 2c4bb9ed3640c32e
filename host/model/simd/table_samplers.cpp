#include "host/model/simd/keystreams.hpp"
#include "host/model/table_routines.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

using layout::kBlockTrials;
using layout::kSignWords;

void cdt(const CdtPlan& plan, const layout::SamplerInput* in, layout::SampleBlock* out,
         size_t count) {
  Rounds rounds(plan.header, in, count);
  for (layout::SampleBlock* block = out; block != out + count; ++block) {
    *block = {kBlockTrials, {}, {}};
    for (int32_t& sample : block->samples) sample = plan.parameters.center;
    for (size_t draw = 0; draw < plan.parameters.draws; ++draw) {
      const uint64_t* const* planes = rounds.next();
      for (size_t t = 0; t < kBlockTrials; t += kLanes64) {
        const U64 high = load<U64>(planes[0] + kSignWords + t);
        const U64 low = load<U64>(planes[plan.parameters.words - 1] + kSignWords + t);
        U64 above{};
        for (size_t row = 0; row + 1 < plan.rows; ++row) {
          const U64 carry = count_if_above(U64{}, low, U64{} + plan.low[row]);
          above = count_if_above(above, high, plan.high[row] - carry);
        }
        for (size_t lane = 0; lane < kLanes64; ++lane) {
          const uint32_t sign = 0 - (planes[0][t / 64] >> (t % 64 + lane) & 1);
          block->samples[t + lane] += plan.parameters.weights[draw] * ((above[lane] ^ sign) - sign);
        }
      }
    }
  }
}

}  // namespace
}  // namespace PQACCEL_UNIT

const TableRoutines TableRoutines::PQACCEL_UNIT{PQACCEL_UNIT::cdt};

}  // namespace pqaccel::model
