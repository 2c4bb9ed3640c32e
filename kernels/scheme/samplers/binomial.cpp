// The centred binomial sampler, fed by PQ_LANES sponges.
#include "kernels/sampler/binomial.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<BinomialSampler, 1, PQ_LANES>
#include "kernels/io/top.hpp"
