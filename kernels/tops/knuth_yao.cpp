// The constant-time Knuth-Yao sampler, on PQ_LANES lanes.
#include "kernels/sampler/knuth_yao.hpp"

#include "kernels/scheme/sampler.hpp"

#define PQ_CORE sampler_core<TableSampler<KnuthYao<>>, PQ_LANES>
#include "kernels/tops/top.hpp"
