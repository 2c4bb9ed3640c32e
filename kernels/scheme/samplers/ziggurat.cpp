// The discrete Ziggurat, on PQ_LANES lanes.
#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<TrialSampler<ZigguratTrial>, PQ_LANES>
#include "kernels/io/top.hpp"
