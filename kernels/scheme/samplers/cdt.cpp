// The CDT sampler, on PQ_LANES lanes.
#include "kernels/sampler/cdt_table.hpp"
#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<TableSampler<PipelinedCdt<>>, PQ_LANES>
#include "kernels/io/top.hpp"
