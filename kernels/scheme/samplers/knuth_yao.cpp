// The constant-time Knuth-Yao sampler, on PQ_LANES lanes.
#include "kernels/sampler/knuth_yao.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<TableSampler<KnuthYao<>>, PQ_LANES>
#include "kernels/io/top.hpp"
