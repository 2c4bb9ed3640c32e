// Sun's COSAC sampler, on PQ_LANES lanes.
#include "kernels/scheme/samplers/aimed_sampler.hpp"

#define PQ_CORE sampler_core<AimedSampler<CosacRule>, PQ_LANES>
#include "kernels/io/top.hpp"
