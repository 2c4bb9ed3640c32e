// The shuffled Knuth-Yao sampler, which is not constant-time, on PQ_LANES lanes.
#include "kernels/sampler/knuth_yao_shuffle.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<ShuffledSampler, PQ_LANES>
#include "kernels/io/top.hpp"
