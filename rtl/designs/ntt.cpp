// An item is one forward transform in the ring of ring-lwe-256.
#include "kernels/arith/ntt.hpp"

#include "generated/ring_lwe_types.hpp"

namespace pqaccel {
namespace kernel {

template <unsigned Butterflies>
using Ntt256 = ForwardNtt<NttRing<RingLwe256::kQ, RingLwe256::kN, RingLwe256::kPsi>, Butterflies>;

// For rows wider than a beat, which holds two coefficients.
template <unsigned Butterflies>
void transform_wide_rows(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Transform = Ntt256<Butterflies>;
  Transform ntt;
  for (unsigned tick = 0; tick < count * Transform::kRows + Transform::kLatency; ++tick) {
    PQ_PIPELINE;
    typename Transform::Row row;
    PQ_UNROLLED for (unsigned i = 0; i < Butterflies; ++i) {
      const Beat pair = in.read();
      row[2 * i] = low_half(pair);
      row[2 * i + 1] = high_half(pair);
    }
    ntt.step(tick, row);
    PQ_UNROLLED for (unsigned i = 0; i < Butterflies; ++i) {
      write_if(tick >= Transform::kLatency, out, join_halves(row[2 * i], row[2 * i + 1]));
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
  return beats_in({values.data(), 4 * values.size()});
}

void write_inputs(const Run& run) {
  Beats rows = rows_of(polynomials(run));
  rows.resize(rows.size() + kN);  // two polynomials, which push the last one through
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
