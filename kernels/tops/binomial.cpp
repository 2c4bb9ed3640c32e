// The centred binomial sampler, on PQ_LANES lanes.
#include "kernels/sampler/binomial.hpp"

#include "kernels/scheme/sampler.hpp"

#define PQ_CORE sampler_core<BinomialSampler, PQ_LANES>
#include "kernels/tops/top.hpp"
