#include "host/model/table_samplers.hpp"

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "host/model/table_routines.hpp"

namespace pqaccel::model {
namespace {

template <typename Plain>
void append_plain(Bytes& bytes, const Plain& value) {
  const ByteView view = bytes_of(value);
  bytes.insert(bytes.end(), view.begin(), view.end());
}

template <typename Plan>
std::shared_ptr<Plan> make_table_plan(layout::SamplerHeader& header,
                                      const Convolution& convolution) {
  auto plan = make_secret_plan<Plan>();
  plan->parameters.words = header.width = convolution.bits / 64;
  plan->parameters.draws = header.rounds = convolution.weights.size();
  plan->parameters.center = convolution.center;
  std::copy(convolution.weights.begin(), convolution.weights.end(), plan->parameters.weights);
  header.length = layout::kMaxPlaneWords;
  plan->header = header;
  plan->rows = convolution.table.size();
  return plan;
}

}  // namespace

SamplerProgram cdt_sampler(layout::SamplerHeader& header, const Convolution& convolution) {
  const auto plan = make_table_plan<CdtPlan>(header, convolution);
  Bytes parameters;
  append_plain(parameters, plan->parameters);
  Chance entry = ~Chance{0};
  for (size_t row = 0; row < layout::kMaxTableRows; ++row) {
    if (row < plan->rows) entry += convolution.table[row];
    append_plain(parameters, plan->high[row] = static_cast<uint64_t>(entry >> 64));
    append_plain(parameters, plan->low[row] = static_cast<uint64_t>(entry));
  }
  return {parameters, record_function(routines<TableRoutines>().cdt, plan)};
}

}  // namespace pqaccel::model
