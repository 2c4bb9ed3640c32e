// Falcon's SamplerZ, fed by PQ_LANES sponges.
#include "kernels/scheme/samplers/aimed_sampler.hpp"

#define PQ_CORE sampler_core<AimedSampler<FalconRule>, 1, PQ_LANES>
#include "kernels/io/top.hpp"
