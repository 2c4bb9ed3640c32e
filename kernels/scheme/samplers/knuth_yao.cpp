// The constant-time Knuth-Yao sampler, fed by PQ_LANES sponges.
#include "kernels/sampler/knuth_yao.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<TableSampler<KnuthYao<>>, 1, PQ_LANES>
#include "kernels/io/top.hpp"
