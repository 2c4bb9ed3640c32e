// Sun's generic sampler, with its width public or hidden, on PQ_LANES lanes.
#include "kernels/scheme/samplers/aimed_sampler.hpp"

#define PQ_CORE sampler_core<AimedSampler<GenericRule<CdtBase>>, PQ_LANES>
#include "kernels/io/top.hpp"
