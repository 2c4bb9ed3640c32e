// The shuffled Knuth-Yao sampler, which is not constant-time, fed by PQ_LANES sponges.
#include "kernels/sampler/knuth_yao_shuffle.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<ShuffledSampler, 1, PQ_LANES>
#include "kernels/io/top.hpp"
