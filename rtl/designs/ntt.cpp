// An item is one forward transform in the ring of ring-lwe-256, on four butterflies a layer.
#include "kernels/arith/ntt.hpp"

#include "generated/ring_lwe_types.hpp"

namespace pqaccel {
namespace kernel {

using Ntt256 = ForwardNtt<NttRing<RingLwe256::kQ, RingLwe256::kN, RingLwe256::kPsi>, 4>;

// A row is two beats, each of four 16-bit coefficients.
PQ_INLINE void transform_wide_rows(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  Ntt256 ntt;
  for (unsigned tick = 0; tick < count * Ntt256::kRows + Ntt256::kLatency; ++tick) {
    PQ_PIPELINE;
    const Beat low = in.read(), high = in.read();
    Ntt256::Values row;
    PQ_UNROLLED for (unsigned i = 0; i < 8; ++i) row[i] =
        (i < 4 ? low : high) >> 16 * (i % 4) & 0xffff;
    ntt.step(tick, row);
    PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
      Beat beat = 0;
      PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) beat |= Beat{row[4 * half + i] & 0xffff}
                                                           << 16 * i;
      write_if(tick >= Ntt256::kLatency, out, beat);
    }
  }
}

}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "host/model/ntt_plan.hpp"
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

constexpr uint32_t kN = RingLwe256::kN, kQ = RingLwe256::kQ;

static std::vector<uint32_t> polynomials(const Run& run) {
  bench::Random random(run.secret);
  std::vector<uint32_t> coefficients(run.count * kN);
  for (uint32_t& coefficient : coefficients) coefficient = random() % kQ;
  return coefficients;
}

static Beats rows_of(const std::vector<uint32_t>& values) {
  const std::vector<uint16_t> fields(values.begin(), values.end());
  return beats_in({fields.data(), 2 * fields.size()});
}

void write_inputs(const Run& run) {
  Beats rows = rows_of(polynomials(run));
  rows.resize(rows.size() + 2 * kernel::Ntt256::kLatency);
  write_stream("rows", rows);
}

// Evaluates each polynomial at the model's roots. The last layer splits block k by w and -w.
bool outputs_match_model(const Run& run) {
  const auto plan = std::make_unique<model::NttPlan>();
  model::make_ntt_plan(*plan, kN, kQ, RingLwe256::kPsi);
  const std::vector<uint32_t> in = polynomials(run);
  std::vector<uint32_t> values(in.size());
  for (size_t at = 0; at < in.size(); ++at) {
    const uint32_t w = plan->forward.tree.value[(kN + at % kN) / 2];
    for (size_t i = kN; i-- > 0;) {
      values[at] = (values[at] * (at % 2 == 0 ? w : kQ - w) + in[at - at % kN + i]) % kQ;
    }
  }
  return read_stream("spectra") == rows_of(values);
}

}  // namespace pqaccel::rtl
#endif
