// The centred binomial sampler, on PQ_LANES lanes.
#include "kernels/sampler/binomial.hpp"

#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<BinomialSampler, PQ_LANES>
#include "kernels/io/top.hpp"
