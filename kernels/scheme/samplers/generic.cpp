// Sun's generic sampler, with its width public or hidden, fed by PQ_LANES sponges.
#include "kernels/scheme/samplers/aimed_sampler.hpp"

#define PQ_CORE sampler_core<AimedSampler<GenericRule<CdtBase>>, 1, PQ_LANES>
#include "kernels/io/top.hpp"
