// The CDT sampler, fed by PQ_LANES sponges: 1, or two for each lane.
#include "kernels/sampler/cdt_table.hpp"
#include "kernels/sampler/sampler_core.hpp"

static_assert(pqaccel::kernel::is_power_of_two(PQ_LANES), "the sponges are a power of two");

#define PQ_CORE \
  sampler_core<TableSampler<PipelinedCdt<>>, divide_up(PQ_LANES, 2), smaller(PQ_LANES, 2)>
#include "kernels/io/top.hpp"
